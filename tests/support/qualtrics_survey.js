// The stand-in's survey engine. As in Qualtrics, pages change with no reload of the window.
const container = document.getElementById("question");
const next = document.getElementById("next");
let hooks;

const store = (field, value) => {
  if (field in survey.embedded) survey.embedded[field] = value;
};
const embeddedData = {
  classic: { setEmbeddedData: store, getEmbeddedData: (field) => survey.embedded[field] },
  new: {
    setJSEmbeddedData: (field, value) => store(`__js_${field}`, value),
    getJSEmbeddedData: (field) => survey.embedded[`__js_${field}`],
  },
};
window.Qualtrics = {
  SurveyEngine: {
    ...embeddedData[survey.layout],
    addOnload: (hook) => hooks.load.push(hook),
    addOnReady: (hook) => hooks.ready.push(hook),
    addOnPageSubmit: (hook) => hooks.submit.push(hook),
    addOnUnload: (hook) => hooks.unload.push(hook),
  },
};
const question = {
  getQuestionContainer: () => container,
  disableNextButton: () => (next.disabled = true),
  enableNextButton: () => (next.disabled = false),
};
const run = (name, ...values) => hooks[name].forEach((hook) => hook.call(question, ...values));

function show(html, javascript) {
  hooks = { load: [], ready: [], submit: [], unload: [] };
  next.disabled = false;
  container.innerHTML = html;
  document.body.append(Object.assign(document.createElement("script"), { text: javascript }));
  run("load");
  run("ready");
}

async function turn(direction, html, javascript) {
  run("submit", direction);
  await fetch("/record", { method: "POST", body: JSON.stringify(survey.embedded) });
  run("unload");
  show(html, javascript);
}

next.onclick = () => turn("next", "<p>Second page</p>", "");
document.getElementById("back").onclick = () => turn("prev", survey.html, survey.javascript);
show(survey.html, survey.javascript);
