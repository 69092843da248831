"""Sphinx's settings for the website."""

project = html_title = "Regression Lab"
extensions = ["reglab.authoring.site.book"]
source_suffix = {".html": "html"}
templates_path = ["templates/theme"]
pygments_style, pygments_dark_style = "a11y-high-contrast-light", "a11y-dark"

html_theme = "furo"
html_theme_options: dict[str, list[str]] = {"top_of_page_buttons": []}
html_static_path = ["static"]
html_favicon = "static/icon.svg"
html_css_files = ["figures.css", "book.css"]
html_js_files = ["figures.js", "book.js"]
html_permalinks_icon = "#"
html_copy_source = html_show_copyright = html_use_index = False
