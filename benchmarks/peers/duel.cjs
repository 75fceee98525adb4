// The duel with no tactics in boardgame.io. Prints duels and moves a second, by CPU time.

process.env.NODE_ENV = "production";
const { Client } = require("boardgame.io/client");

const game = {
  setup: () => ({ points: [0, 0], blow: 0 }),
  moves: {
    attack: ({ G, random }) => void (G.blow = random.D20()),
    defend: ({ G, ctx, random, events }) => {
      let guard = random.D20();
      while (guard === G.blow) [G.blow, guard] = [random.D20(), random.D20()];
      const attacker = Number(ctx.currentPlayer);
      G.points[attacker] += (G.blow > guard) + (G.blow === 20);
      G.points[1 - attacker] += guard === 20;
      events.endTurn();
    },
  },
  endIf: ({ G: { points } }) => (Math.max(...points) >= 7 && points[0] !== points[1] ? { points } : undefined),
};

function play(duels) {
  let moves = 0;
  for (let duel = 0; duel < duels; duel++) {
    const client = Client({ game, numPlayers: 2, debug: false });
    for (; !client.getState().ctx.gameover; moves += 2) {
      client.moves.attack();
      client.moves.defend();
    }
  }
  return moves;
}

play(200); // so that the compiler is warm
const start = process.cpuUsage();
const moves = play(1000);
const { user, system } = process.cpuUsage(start);
const seconds = (user + system) / 1e6;
console.log(1000 / seconds, moves / seconds);
