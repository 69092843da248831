// JupyterLab runs this when it shows the notebook's stored output, and provides `element`.
element.textContent = "Opening the answers… If they do not appear, run this cell.";
(async () => {
  const app = window.jupyterapp;
  await app.restored;
  while (!app.shell.currentWidget?.node.contains(element)) await new Promise((wake) => setTimeout(wake, 100));
  const panel = app.shell.currentWidget;
  if (panel.markingStarted) return;
  panel.markingStarted = true;
  await panel.sessionContext.ready;
  app.shell.collapseLeft();
  await app.commands.execute("notebook:run-all-cells");
})();
