// Generated from api/web/src by `npm run build`. Do not edit.
{const t="./static/widget/element.js",e=document.currentScript;e instanceof HTMLScriptElement?import(new URL(t,e.src).href):import(t)}
