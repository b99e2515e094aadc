// The light and dark themes. The system selects one, until the user does.

const STORAGE_KEY = "shaderproof-theme";

const { dataset } = document.documentElement;

/** Calls `access` with the local storage, unless the browser denies it, as it does in a sandboxed frame. */
function accessStorage(access) {
  try {
    return access(localStorage);
  } catch {
    return null;
  }
}

export function switchTheme() {
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
  accessStorage((storage) => storage.setItem(STORAGE_KEY, dataset.theme));
}

dataset.theme = accessStorage((storage) => storage.getItem(STORAGE_KEY)) ?? "";
