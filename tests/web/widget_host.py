"""A third-party site, on a separate origin, that embeds the widget."""

import threading
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

QUESTION = "Is the burst pipe covered?"
LOOKUPS = [{"tool": "policy", "clause": "4.2-marker"}]
ANSWER_HTML = (
    "<p>Good news 🎉 the burst pipe is <b>covered in full</b> by your policy. "
    "The excess is $500.</p><p>Send two photos. Send two photos of the <i>ceiling</i> too.</p>"
)
ANSWER = (
    "Good news 🎉 the burst pipe is covered in full by your policy. The excess is $500.\n"
    "Send two photos. Send two photos of the ceiling too."
)

# Like many chat pages, this one focuses its input on any letter key and submits on Enter.
CHAT_SCRIPT = """
window.hostEvents = { keys: [], votes: [] };
const chat = document.querySelector("#chat");
for (const type of ["keydown", "keyup", "keypress", "beforeinput", "input", "paste"]) {
  const record = (event) => event.key === "Tab" || hostEvents.keys.push(type);
  document.addEventListener(type, record, true);
  window.addEventListener(type, record);
}
document.addEventListener("keydown", ({ key, target }) => {
  if (/^[a-z]$/.test(key)) chat.focus();
  if (key === "Enter" && target === chat) document.querySelector("#history").append(chat.value);
});
document.addEventListener("thumbnote-feedback", ({ detail }) => hostEvents.votes.push(detail));
"""


def build_element(**attributes):
    """Return the widget's HTML. `api_key="k"` becomes `api-key="k"`; None omits the attribute."""
    all_attributes = {"for": "answer"} | attributes
    attributes_html = " ".join(
        f'{name.replace("_", "-")}="{escape(value)}"'
        for name, value in all_attributes.items()
        if value is not None
    )
    return f"<thumbnote-feedback {attributes_html}></thumbnote-feedback>"


def build_chat_page(script, widget, answer=ANSWER_HTML):
    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Claims</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<style>
  body {{ font: 16px/1.55 sans-serif; max-width: 40em; margin: 2em auto; padding: 0 1em; }}
  @media (prefers-color-scheme: dark) {{ body {{ background: #16181d; color: #e6e8ec; }} }}
  #chat {{ margin-top: 2em; }}
</style>
<main><div id="history"><p id="question">{QUESTION}</p><div id="answer">{answer}</div></div>
{widget}<input id="chat" aria-label="Message"></main>
<script>{CHAT_SCRIPT}
Object.assign(document.querySelector("thumbnote-feedback") ?? {{}},
  {{ question: "{QUESTION}", lookups: {LOOKUPS} }});
</script>{script}"""


class HostSite(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _PageHandler)
        self.pages = {}

    def publish(self, html, headers=None):
        path = f"/{len(self.pages)}"
        self.pages[path] = (html.encode(), headers or {})
        return f"http://127.0.0.1:{self.server_port}{path}"


class _PageHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in self.server.pages:
            self.send_error(404)
            return
        body, headers = self.server.pages[self.path]
        self.send_response(200)
        for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def run_host_site():
    with HostSite() as site:
        threading.Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
