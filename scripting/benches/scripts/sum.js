// The worst case: a loop that does next to nothing.
let sum = 0;
function onUpdate(dt) {
  for (let i = 0; i < 100; i++) sum += i * dt;
}
