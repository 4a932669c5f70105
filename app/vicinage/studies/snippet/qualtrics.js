/* Vicinage drawing page. Paste this as the whole JavaScript of a Text / Graphic question. */
(function () {
  var settings = SETTINGS;
  var engine = Qualtrics.SurveyEngine;
  var PATIENCE = 20; /* unanswered calls, half a second apart, before Next is unlocked */

  var piped = "${e://Field/ResponseID}";
  var respondent = /^\w+$/.test(piped) ? piped : "";
  var origin = new URL(settings.page).origin;
  var storageKey = "vicinage " + settings.page + " " + respondent;
  var question, frame, apology, timer, kept;
  var unanswered = 0;

  /* The classic layout has getEmbeddedData and setEmbeddedData; the new one has the JS forms. */
  function read(field) {
    return (
      (engine.getJSEmbeddedData && engine.getJSEmbeddedData(field)) ||
      (engine.getEmbeddedData && engine.getEmbeddedData(field)) ||
      ""
    );
  }

  function write(field, value) {
    if (engine.setJSEmbeddedData) engine.setJSEmbeddedData(field, String(value));
    if (engine.setEmbeddedData) engine.setEmbeddedData(field, String(value));
  }

  /* Storage may be blocked, so the window holds a copy that lasts until a reload. */
  function keep(value) {
    kept = window[storageKey] = value;
    try {
      sessionStorage.setItem(storageKey, JSON.stringify(value));
    } catch (blocked) {}
  }

  function recall() {
    var value = window[storageKey];
    try {
      value = JSON.parse(sessionStorage.getItem(storageKey)) || value;
    } catch (blocked) {}
    /* With no response id, work that was handed in belongs only to the response that names it. */
    var foreign = value && !respondent && value.handedIn && value.id !== read("vicinage_id");
    return value && !foreign ? value : {};
  }

  function isPreview() {
    var address = location.href;
    try {
      address += " " + window.top.location.href;
    } catch (otherOrigin) {}
    return /\/jfe\d*\/preview|[?&]Q_CHL=preview/.test(address);
  }

  function record(report) {
    var submitted = read("vicinage_status") === "submitted";
    var working = report.status === "drawing" || (report.status === "opened" && !submitted);
    if (working) question.disableNextButton();
    else question.enableNextButton();

    /* A submitted drawing gives way only to another. */
    if (submitted && report.status !== "submitted") return;
    write("vicinage_status", report.status);
    write("vicinage_reason", report.reason || "");
    write("vicinage_blocks", report.blocks || 0);
    if (report.arm) write("vicinage_arm", report.arm);
    if (report.id && !working) write("vicinage_id", report.id);
  }

  /* For browsers with no full screen for frames, such as Safari on an iPhone. */
  function expand(on) {
    var filling = "position:fixed;inset:0;z-index:2147483647;width:100%;height:100%;border:0";
    frame.style.cssText = on ? filling : settings.style;
  }

  function call() {
    if (++unanswered === PATIENCE) {
      apology.hidden = false;
      expand(false);
      record({ status: "skipped", reason: "unavailable" });
    }
    if (frame.contentWindow) {
      frame.contentWindow.postMessage({ type: "vicinage:call", saved: kept.saved }, origin);
    }
  }

  function listen(event) {
    if (event.origin !== origin || event.source !== frame.contentWindow || !event.data) return;
    var message = event.data;
    unanswered = 0;
    apology.hidden = true;
    if (message.type === "vicinage:expand") expand(message.on);
    if (message.type === "vicinage:save") keep({ saved: message.saved });
    if (message.type === "vicinage:report") record(message.report);
  }

  engine.addOnReady(function () {
    question = this;
    kept = recall();
    var language = (document.documentElement.lang || "").toLowerCase();
    var wording =
      settings.wording[language] || settings.wording[language.split("-")[0]] || settings.wording.en;

    var address = new URL(settings.page);
    var parameters = {
      id: respondent,
      arm: read("vicinage_arm"),
      lang: language,
      preview: isPreview() ? "1" : "",
      parent: window.origin
    };
    Object.keys(parameters).forEach(function (name) {
      if (parameters[name]) address.searchParams.set(name, parameters[name]);
    });

    apology = document.createElement("p");
    apology.setAttribute("role", "alert");
    apology.textContent = wording.unavailable_title + ". " + wording.continue_survey;
    apology.hidden = true;

    frame = document.createElement("iframe");
    frame.title = wording.title;
    frame.allow = "fullscreen";
    frame.src = address.href;
    frame.addEventListener("load", call);
    expand(false);

    question.getQuestionContainer().append(apology, frame);
    window.addEventListener("message", listen);
    timer = setInterval(call, 500);
    record({ status: "opened" });
  });

  engine.addOnPageSubmit(function () {
    var id = read("vicinage_id");
    if (kept && id) keep({ saved: kept.saved, handedIn: true, id: id });
  });

  engine.addOnUnload(function () {
    clearInterval(timer);
    window.removeEventListener("message", listen);
    /* Leaving by Back must not carry the lock to another page. */
    if (question) question.enableNextButton();
  });
})();
