// The families of games that this page can play. Each is one file in families/, which ends by
// registering it. A family is an object with these members:
//
//   tables                 The form of each table that it adds to a rules document.
//   optionalTables         The same for those that a document may lack, if there are any.
//   requireValid(game)     Throws Malformed if rules of the right form have no meaning.
//   wagersOf(game)         The names of its wagers, if a game of this family can have several.
//   stakeOf(bet, game)     What the bet comes to. Throws Malformed if the game does not take it.
//   betText(bet, money)    The bet in words.
//   play(game, bet, table) Plays one round to its end, on the Table of play.js.
//
// Amounts are BigInt minor units. The families are written from docs/specification/games.md, not from the
// dealer's code, so that a mistake in either shows as a disagreement.

const FAMILIES = new Map(); // by name, then by semantics

function registerFamily(name, semantics, family) {
  FAMILIES.set(name, new Map(FAMILIES.get(name)).set(semantics, family));
}

const familyOf = (game) => FAMILIES.get(game.family).get(game.semantics);
