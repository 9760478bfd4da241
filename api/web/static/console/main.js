// Generated from api/web/src by `npm run build`. Do not edit.
var c=new URL("../../",import.meta.url),l=`thumbnote:key:${c.pathname}`,s=()=>sessionStorage.getItem(l)??"";function u(e){e.trim()?sessionStorage.setItem(l,e.trim()):sessionStorage.removeItem(l)}function p(){let e=new URLSearchParams(location.hash.slice(1)).get("key");return e===null?!1:(u(e),history.replaceState(null,"",location.pathname+location.search),!0)}function f(){let e=s().replace(/[^\x20-\x7e]/g,"?");return e?{Authorization:`Bearer ${e}`}:{}}function S(e,r,t){for(let[a,o]of Object.entries(r))o===!1||o==null||(typeof o=="function"?e.addEventListener(a.slice(2),o):a.startsWith("--")?e.style.setProperty(a,String(o)):e.setAttribute(a,o===!0?"":String(o)));return h(e,...t),e}function n(e,r={},...t){return S(document.createElement(e),r,t)}function h(e,...r){e.replaceChildren();for(let t of r.flat())t&&e.append(t)}function d(e){return document.getElementById(e)}var g=[`# Paste an API key above, then run this.
# The other tabs contain more examples.

query Report {
  report {
    totals {
      helpful
      unhelpful
      helpfulRate { value low high }
      reasons { reason { label } count }
    }
    byPromptSet {
      capability
      promptFingerprint
      stats { helpful unhelpful }
    }
  }
}
`,`# The latest thumbs down. For the next page,
# pass endCursor as \`after\`.

query Recent {
  feedbacks(filter: { sentiments: [DISLIKE] }, first: 5) {
    nodes {
      question
      explanation
      reasons { label }
      partials { focusSection sentiment }
      createdAt
    }
    pageInfo { hasNextPage endCursor }
  }
}
`,`# Saves a real vote. Run it again with
# \`rating: null\` to withdraw it.

mutation Vote {
  submitVote(input: {
    turnId: "console-example"
    rating: DOWN
    note: "The excess is 250, not 500."
    context: { capability: "console" }
    content: {
      question: "What is my excess?"
      answer: "You are covered. Your excess is 500."
    }
  }) {
    feedback { id sentiment }
    userErrors { code field message }
    warnings { code message }
  }
}
`,`# Rates a passage of the Vote tab's answer.

mutation Highlight {
  submitPartial(input: {
    turnId: "console-example"
    focusSection: "Your excess is 500."
    sentiment: DISLIKE
  }) {
    partial { id anchor focusRange { start end } }
    userErrors { code field message }
    warnings { code message }
  }
}
`,`# Compares any two scopes: prompt sets,
# models, dates or, as here, channels.

query Compare {
  compare(a: { channel: TEXT }, b: { channel: VOICE }) {
    verdict
    difference { value low high }
    votesNeeded
  }
}
`,`# updateProject changes these.

query Settings {
  project {
    name
    timeZone
    publicKey
    subjectUrlTemplate
    replayUrlTemplate
    allowPublicWrites
  }
  reasons { id label }
}
`];var{React:y,ReactDOM:b,GraphiQL:E}=globalThis;async function w(e){let t=[...e.query.matchAll(/\b(?:query|mutation)\s+(\w+)/g)].map(([,i])=>i).find(i=>i===e.operationName),a=t==="IntrospectionQuery";return(await fetch(new URL("graphql",c),{method:"POST",headers:{"Content-Type":"application/json",...a?{}:f()},body:JSON.stringify({...e,operationName:t})})).json()}p();var m=n("input",{type:"password",autocomplete:"off",placeholder:"API key, public key or token",oninput:({target:e})=>u(e.value)});m.value=s();addEventListener("hashchange",()=>p()&&(m.value=s()));document.body.prepend(n("header",{class:"console-bar graphiql-container"},n("img",{src:"static/shared/icon.svg",alt:"Thumbnote",width:24,height:24}),n("h1",{},"Console"),n("label",{},"Key",m),n("a",{href:"./"},"Dashboard")));y&&b&&E?b.createRoot(d("graphiql")).render(y.createElement(E,{fetcher:w,defaultTabs:g.map(e=>({query:e})),defaultEditorToolsVisibility:!1,isHeadersEditorEnabled:!1,shouldPersistHeaders:!1,inputValueDeprecation:!0})):h(d("graphiql"),n("p",{class:"console-load-error",role:"alert"},"GraphiQL could not be loaded. To use the console offline, install Thumbnote again with npm on the PATH."));
