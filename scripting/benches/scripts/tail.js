// Eight bones, each on a spring to the one before.
const links = Array.from({ length: 8 }, (_, index) => ({ name: `bone-${index}`, angle: 0, speed: 0 }));
function onUpdate(dt) {
  let lead = 20 * Math.sin(3 * ob.time());
  for (const link of links) {
    link.speed += (90 * (lead - link.angle) - 12 * link.speed) * dt;
    link.angle += link.speed * dt;
    ob.setBone(link.name, { rotation: link.angle });
    lead = link.angle;
  }
}
