// Requests to the server, and the loop that keeps one `sync` under way at a time.
const { course, xsrf } = document.body.dataset;
const GIVE_UP_AFTER = 4000, LONGEST_WAIT = 60000, RETRY_AFTER = 500;

export class Refused extends Error {}

export async function post(action, body, options = {}) {
  const headers = { "Content-Type": "application/json", "X-XSRFToken": xsrf };
  const reply = await fetch(`${course}/${action}`, { method: "POST", headers, body: JSON.stringify(body), ...options });
  if (reply.status === 403) throw new Refused("This page is logged out. Open the address that `reglab mark` printed.");
  const content = await reply.json();
  if (!reply.ok) throw new Refused(content.message);
  return content;
}

// Gives `wake(delay)`, which asks for a sync within that many milliseconds, or once the one under way has ended.
export function keepInSync({ request, succeeded, failed, pause }) {
  let timer, due = Infinity, busy = false, patience = GIVE_UP_AFTER;

  function wake(delay = 0) {
    due = Math.min(due, Date.now() + delay);
    clearTimeout(timer);
    if (!busy) timer = setTimeout(run, due - Date.now());
  }

  async function run() {
    [busy, due] = [true, Infinity];
    const asked = request();
    let reply;
    try {
      reply = await post("sync", asked, { signal: AbortSignal.timeout(patience) });
      patience = GIVE_UP_AFTER;
    } catch (error) {
      // A line that is slow, and not dead, must get through in the end.
      if (error.name === "TimeoutError") patience = Math.min(2 * patience, LONGEST_WAIT);
      failed(error);
    }
    busy = false;
    wake(reply ? pause() : RETRY_AFTER);
    if (reply) succeeded(asked, reply);
  }

  return wake;
}
