// A form is a function of a value and its path, which throws Malformed unless the value fits.

const Form = {
  that: (fits, expected) => (value, path) => {
    if (!fits(value)) throw new Malformed(`${path || "it"} should be ${expected}`);
  },

  oneOf: (...choices) =>
    Form.that((value) => choices.includes(value), choices.map(quoted).join(" or ")),

  integer: (least, most) =>
    Form.that(
      (value) => Number.isInteger(value) && least <= value && value <= most,
      `a whole number from ${least} to ${most}`,
    ),

  text: (pattern, expected) =>
    Form.that((value) => typeof value === "string" && pattern.test(value), expected),

  hex: (bytes) =>
    Form.text(new RegExp(`^[0-9a-f]{${2 * bytes}}$`), `${2 * bytes} lower-case hex digits`),

  orNull: (form) => (value, path) => {
    if (value !== null) form(value, path);
  },

  list: (form, least, most) => (value, path) => {
    const fits = Array.isArray(value) && least <= value.length && value.length <= most;
    if (!fits) throw new Malformed(`${path} should be a list of ${least} to ${most} items`);
    value.forEach((item, at) => form(item, `${path}[${at}]`));
  },

  /** An object with all of these fields, any of the optional ones, and no other. */
  fields: (required, optional = {}) => (value, path) => {
    const pathOf = (key) => (path ? `${path}.${key}` : key);
    OBJECT(value, path);
    const given = Object.entries(optional).filter(([key]) => Object.hasOwn(value, key));
    const forms = { ...required, ...Object.fromEntries(given) };
    for (const [key, form] of Object.entries(forms)) {
      if (!Object.hasOwn(value, key)) throw new Malformed(`${pathOf(key)} is missing`);
      form(value[key], pathOf(key));
    }
    const unknown = Object.keys(value).find((key) => !Object.hasOwn(forms, key));
    if (unknown !== undefined) {
      throw new Malformed(`it has the unknown field ${quoted(pathOf(unknown))}`);
    }
  },

  /** An object with any of these fields, and no other. */
  someOf: (forms) => Form.fields({}, forms),

  /** An object whose field `tag` says which further fields it has. */
  tagged: (tag, fieldsByTag) => (value, path) => {
    OBJECT(value, path);
    Form.oneOf(...Object.keys(fieldsByTag))(value[tag], `${path}.${tag}`);
    Form.fields({ [tag]: TEXT, ...fieldsByTag[value[tag]] })(value, path);
  },
};

const OBJECT = Form.that(isObject, "an object");
const TEXT = Form.text(/^/, "text");
const BOOLEAN = Form.oneOf(true, false);
const COUNT = Form.integer(0, Number.MAX_SAFE_INTEGER);

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
