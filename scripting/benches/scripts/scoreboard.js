// Texts, arrays and their built-ins.
const teams = ['Otters', 'Herons', 'Voles', 'Newts'].map((name) => ({ name, points: 0 }));
function onUpdate(dt) {
  teams[Math.floor(Math.random() * teams.length)].points += 1;
  const ranked = teams.filter((team) => team.points > 0).sort((a, b) => b.points - a.points);
  const lines = ranked.map((team, index) => `${index + 1}. ${team.name.padEnd(8)} ${team.points}`);
  ob.setInput('text', lines.join('\n') + '\n' + ob.time().toFixed(1));
}
