export function weight(grams) {
  return grams >= 1000 ? `${grams / 1000} kg` : `${grams} g`;
}
