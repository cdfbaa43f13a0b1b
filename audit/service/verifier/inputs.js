// Choosing, dropping and pasting. A verdict is on show only for the inputs that it came from.

const byId = (id) => document.getElementById(id);
const textBoxOf = (field) => field.querySelector("textarea");
const fields = ["bundle", "root-key", "witness-keys"].map(byId);
const [bundleField, keyField] = fields;

// Counts the changes, so that a check which is overtaken by one shows nothing.
let edition = 0;

function clearReport() {
  edition += 1;
  byId("verdict").replaceChildren();
  byId("details").replaceChildren();
}

async function showReport() {
  clearReport();
  const started = edition;
  const report = await verify(...fields.map((field) => textBoxOf(field).value));
  if (edition !== started) return;
  byId("details").replaceChildren(...detailViews(report));
  byId("verdict").replaceChildren(verdictView(report));
  byId("verdict").focus({ preventScroll: true });
  byId("verdict").scrollIntoView();
}

function showSource(field, text, isRefused = false) {
  const line = field.querySelector(".source");
  line.textContent = printable(text);
  line.classList.toggle("tone-bad", isRefused);
}

async function readFile(file) {
  if (file.size > MOST_BUNDLE_BYTES) throw new Malformed("it is larger than 4 MB");
  return decodeFile(new Uint8Array(await file.arrayBuffer()));
}

async function loadFile(field, file) {
  let text = "";
  try {
    text = await readFile(file);
    showSource(field, `Read from ${file.name}`);
  } catch (error) {
    const reason = error instanceof Malformed ? error.message : "the browser could not open it";
    showSource(field, `Cannot read ${file.name}: ${reason}.`, true);
  }
  textBoxOf(field).value = text;
  clearReport();
  if ([bundleField, keyField].every((each) => textBoxOf(each).value)) await showReport();
}

function connectField(field) {
  const chooser = field.querySelector("input");
  field.querySelector("button").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    const [file] = chooser.files;
    chooser.value = ""; // so that the same file, once changed, can be chosen again
    if (file) loadFile(field, file);
  });
  textBoxOf(field).addEventListener("input", () => {
    showSource(field, "");
    clearReport();
  });
  showSource(field, "");
}

/** Only a file that is dropped on a key's own box is taken as a key. */
function connectDropping() {
  const fieldAt = (event) => fields.find((field) => field.contains(event.target)) ?? bundleField;
  const highlight = (target) => {
    for (const field of fields) field.classList.toggle("target", field === target);
  };
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    highlight(fieldAt(event));
  });
  document.addEventListener("dragleave", () => highlight(null));
  document.addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    highlight(null);
    if (!file) return;
    event.preventDefault();
    loadFile(fieldAt(event), file);
  });
}

// A copy that the browser saved may hold the report that was on show at the time.
clearReport();
fields.forEach(connectField);
connectDropping();
// A copy that was opened from a disk is saved already.
byId("save").hidden = location.protocol === "file:";
byId("save").querySelector("a").setAttribute("href", "?download=1");
byId("verify").addEventListener("click", showReport);
customElements.define("script-state", class extends HTMLElement {});
