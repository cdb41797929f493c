// Sends forms without leaving the page, so that a refusal appears beside what was typed. Without it they work too.
"use strict";

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 * @param {boolean} failed
 */
function tell(form, text, failed) {
  const note = form.querySelector(".outcome") ?? form.appendChild(document.createElement("p"));
  note.className = failed ? "outcome bad" : "outcome faint";
  note.role = failed ? "alert" : "status";
  note.textContent = text;
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function send(form, submitter) {
  const data = new FormData(form, submitter);
  const uploads = form.enctype === "multipart/form-data";
  const size = [...data.values()].reduce((sum, value) => sum + (value instanceof File ? value.size : 0), 0);
  if (size > Number(form.dataset.limit)) {
    tell(form, form.dataset.tooLarge ?? "", true);
    return;
  }
  const call = new XMLHttpRequest();
  call.open("POST", form.getAttribute("action") ?? location.pathname);
  call.setRequestHeader("Accept", "application/json");
  call.responseType = "json";
  if (uploads) {
    call.upload.onprogress = (event) => tell(form, `Uploading: ${Math.floor((100 * event.loaded) / event.total)}%`, false);
  }
  call.onloadend = () => {
    form.ariaBusy = null;
    if (!call.response?.location) {
      tell(form, call.response?.message ?? "The server did not answer, so this may not have arrived. Check your connection, and try again.", true);
    } else if (form.dataset.stay === undefined) {
      location.assign(call.response.location);
    }
  };
  form.ariaBusy = "true";
  call.send(uploads ? data : new URLSearchParams([...data].map(([name, value]) => [name, String(value)])));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") {
    return;
  }
  if (form.ariaBusy || (form.dataset.confirm && !confirm(form.dataset.confirm))) {
    event.preventDefault();
  } else if (form.dataset.plain === undefined) {
    event.preventDefault();
    send(form, event.submitter);
  }
});

document.addEventListener("input", (event) => {
  if (event.target instanceof Element) {
    event.target.closest("form")?.toggleAttribute("data-edited", true);
  }
});

// Only the way of uploading that is shown is sent.
function chooseWay() {
  for (const way of document.querySelectorAll("fieldset")) {
    if (way.dataset.way) {
      way.disabled = !way.form?.querySelector(`input[value="${way.dataset.way}"]:checked`);
    }
  }
}
document.addEventListener("change", chooseWay);
addEventListener("pageshow", chooseWay);

document.addEventListener("click", async (event) => {
  const button = event.target;
  const field = button instanceof HTMLElement && button.dataset.copy !== undefined && button.previousElementSibling;
  if (field instanceof HTMLInputElement && button instanceof HTMLElement) {
    field.select();
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  }
});

// A presenter's remote control sends these keys.
document.addEventListener("keydown", (event) => {
  const step = document.getElementById("step");
  if (step && ["ArrowRight", "PageDown"].includes(event.key) && !event.altKey && !event.metaKey) {
    event.preventDefault();
    step.click();
  }
});
