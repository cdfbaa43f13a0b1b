import json
from base64 import b64decode
from functools import cache
from hashlib import sha256

import pytest

from engine.ledger import merkle
from engine.ledger.merkle import Frontier, ProofError, check_consistency, check_inclusion

SIZES = range(1, 34)


def leaf(index):
    return sha256(b"\x00%d" % index).digest()


@cache
def root(end, start=0):
    """RFC 6962's own recursion, sharing nothing with the code under test."""
    if end - start == 1:
        return leaf(start)
    split = start + max(2**power for power in range(10) if 2**power < end - start)
    return sha256(b"\x01" + root(split, start) + root(end, split)).digest()


def hash_of(subtree):
    return root(subtree.end, subtree.start)


def holds(check, *arguments):
    try:
        check(*arguments)
    except ProofError:
        return False
    return True


def flipped(value):
    return bytes([value[0] ^ 1]) + value[1:]


def corrupted(proof):
    for at, each in enumerate(proof):
        for instead in ([flipped(each)], [each[:-1]], [], [each, each]):
            yield [*proof[:at], *instead, *proof[at + 1 :]]
    yield [*proof, leaf(0)]
    if len(proof) > 1:
        yield proof[::-1]


def cases(test_data, name):
    lines = (test_data / "vectors" / "merkle" / name).read_text().splitlines()
    assert len(lines) == 98
    for case in map(json.loads, lines):
        yield case, [b64decode(each) for each in case["proof"] or []]


def test_published_roots(test_data):
    vectors = json.loads((test_data / "vectors" / "merkle" / "roots.json").read_text())
    tree = Frontier()
    roots = [tree.root().hex()]
    for record in vectors["leaf_inputs_hex"]:
        tree.append(merkle.leaf_hash(bytes.fromhex(record)))
        roots.append(tree.root().hex())
    assert roots == vectors["root_hash_hex_by_tree_size"]


def test_published_inclusion_proofs(test_data):
    for case, proof in cases(test_data, "inclusion.jsonl"):
        place = b64decode(case["leafHash"]), case["leafIdx"], case["treeSize"]
        assert holds(check_inclusion, *place, proof, b64decode(case["root"])) != case["wantErr"], (
            case
        )


def test_published_consistency_proofs(test_data):
    for case, proof in cases(test_data, "consistency.jsonl"):
        trees = case["size1"], b64decode(case["root1"]), case["size2"], b64decode(case["root2"])
        assert holds(check_consistency, *trees, proof) != case["wantErr"], case


def test_every_leaf_is_proved_and_no_corrupted_proof_holds():
    for size in SIZES:
        for index in range(size):
            proof, top = merkle.prove_inclusion(hash_of, index, size), root(size)
            assert holds(check_inclusion, leaf(index), index, size, proof, top)
            assert not holds(check_inclusion, flipped(leaf(index)), index, size, proof, top)
            assert not holds(check_inclusion, leaf(index), index, size, proof, flipped(top))
            for other in {*range(-1, size + 1)} - {index}:
                assert not holds(check_inclusion, leaf(index), other, size, proof, top)
            for wrong in corrupted(proof):
                assert not holds(check_inclusion, leaf(index), index, size, wrong, top)


def test_every_extension_is_proved_and_no_corrupted_proof_holds():
    for size in SIZES:
        for old in range(1, size + 1):
            proof = merkle.prove_consistency(hash_of, old, size)
            assert holds(check_consistency, old, root(old), size, root(size), proof)
            assert not holds(check_consistency, old, flipped(root(old)), size, root(size), proof)
            assert not holds(check_consistency, old, root(old), size, flipped(root(size)), proof)
            for wrong in corrupted(proof):
                assert not holds(check_consistency, old, root(old), size, root(size), wrong)


def test_whole_subtrees_stand_in_for_their_leaves():
    for size in SIZES:
        for cut in range(size):
            tree = Frontier()
            for part in (*merkle.subtrees_covering(0, cut), *merkle.subtrees_covering(cut, size)):
                tree.append(hash_of(part), part.level)
            assert (tree.size, tree.root()) == (size, root(size))


def test_a_subtree_cannot_start_out_of_line():
    with pytest.raises(ProofError, match="cannot start at leaf 1"):
        Frontier(1, [leaf(0)]).append(root(2), level=1)
