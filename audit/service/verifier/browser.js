// Known-answer tests of the browser's cryptography. No verdict is given without them.

// RFC 8032, section 7.1, test 1. The message is empty.
const KNOWN_KEY = "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a";
const KNOWN_SIGNATURE =
  "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155" +
  "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b";

// The example in docs/specification/protocol.md.
const KNOWN_CARDS = "3s 5s 4s 7c 8c 9c 7h 8s";

async function checkBrowser() {
  if (!globalThis.crypto?.subtle) {
    throw new CannotTell(
      "This browser offers no WebCrypto here, so it cannot check signatures. That happens over plain http. " +
        "Save the page and open it from your disk, or load it over https.",
    );
  }
  const accepts = (text) => isSignedBy(fromHex(KNOWN_KEY), utf8(text), fromHex(KNOWN_SIGNATURE));
  const acceptsTrue = await accepts("").catch(() => {
    throw new CannotTell("This browser cannot check Ed25519 signatures. Use a newer one.");
  });
  if (!acceptsTrue || (await accepts("forged")) || (await exampleCards()) !== KNOWN_CARDS) {
    throw new CannotTell("This browser's cryptography gave a wrong answer on a fixed test input. Use another browser.");
  }
}

async function exampleCards() {
  const run = (first, length) => toHex(Uint8Array.from({ length }, (_, at) => first + at));
  const [serverSeed, clientSeed] = [run(0, 64), run(64, 32)];
  const round = await roundId("example.com/log", await clientCommitment(clientSeed));
  return (await Shoe.ofCards(Stream.of({ serverSeed, round, clientSeed }), 1).deal(8)).join(" ");
}
