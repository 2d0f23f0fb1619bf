export function scale(amount, from, to) {
  return Math.round((amount * to * 100) / from) / 100;
}
