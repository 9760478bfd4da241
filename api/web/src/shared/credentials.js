/** Stores the API key in sessionStorage, so that closing the tab discards it. */

// The storage key includes the root path, because two servers may share an origin under different prefixes.
export const SERVER_ROOT_URL = new URL("../../", import.meta.url);
const STORAGE_KEY = `thumbnote:key:${SERVER_ROOT_URL.pathname}`;

export const getStoredKey = () => sessionStorage.getItem(STORAGE_KEY) ?? "";

/** @param {string} key A blank value removes the stored key. */
export function storeKey(key) {
  if (key.trim()) sessionStorage.setItem(STORAGE_KEY, key.trim());
  else sessionStorage.removeItem(STORAGE_KEY);
}

/**
 * Moves the key from a `#key=...` fragment to storage, so that copying the URL does not leak it.
 * Returns whether the fragment contained a key.
 */
export function consumeKeyFromUrl() {
  const key = new URLSearchParams(location.hash.slice(1)).get("key");
  if (key === null) return false;
  storeKey(key);
  history.replaceState(null, "", location.pathname + location.search);
  return true;
}

/**
 * Returns the Authorization header. Characters that are invalid in a header are replaced, so that
 * the server rejects such a key like any other invalid key.
 * @returns {Record<string, string>}
 */
export function getAuthHeaders() {
  const key = getStoredKey().replace(/[^\x20-\x7e]/g, "?");
  return key ? { Authorization: `Bearer ${key}` } : {};
}
