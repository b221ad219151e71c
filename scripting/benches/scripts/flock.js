// Eight birds, each of which looks at all the others.
const birds = Array.from({ length: 8 }, (_, index) => ({ name: `bone-${index}`, x: 9.5 * index, y: index / 3, vx: 0, vy: 1.5 }));
function onUpdate(dt) {
  for (const bird of birds) {
    let pushX = 0, pushY = 0;
    for (const other of birds) {
      const dx = bird.x - other.x, dy = bird.y - other.y;
      const push = 400 / (dx * dx + dy * dy + 1) - 0.1;
      pushX += dx * push;
      pushY += dy * push;
    }
    bird.vx += (pushX - bird.vx) * dt;
    bird.vy += (pushY - bird.vy) * dt;
    bird.x += bird.vx * dt;
    bird.y += bird.vy * dt;
    ob.setBone(bird.name, { x: bird.x, y: bird.y, rotation: Math.atan2(bird.vy, bird.vx) * 180 / Math.PI });
  }
}
