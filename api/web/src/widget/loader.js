// Served at /widget.js. It has no static import, so that it also runs as a classic script.
{
  const bundlePath = "./static/widget/element.js";
  const script = document.currentScript;
  import(script instanceof HTMLScriptElement ? new URL(bundlePath, script.src).href : bundlePath);
}
