// Reads a JSON list of claims, and prints for each whether Go's sumdb packages accept it.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// A claim is that Checkpoint holds Record at Index or, if Earlier is given, extends Earlier.
type claim struct {
	Key, Checkpoint, Earlier, Record string
	Index                            int64
	Proof                            []tlog.Hash
}

func openTree(key, signed string) (tree tlog.Tree, err error) {
	verifier, err := note.NewVerifier(key)
	if err != nil {
		return tree, err
	}
	opened, err := note.Open([]byte(signed), note.VerifierList(verifier))
	if err != nil {
		return tree, err
	}
	lines := strings.Split(opened.Text, "\n")
	if tree.N, err = strconv.ParseInt(lines[1], 10, 64); err != nil {
		return tree, err
	}
	tree.Hash, err = tlog.ParseHash(lines[2])
	return tree, err
}

func check(c claim) error {
	tree, err := openTree(c.Key, c.Checkpoint)
	if err != nil {
		return err
	}
	if c.Earlier == "" {
		leaf := tlog.RecordHash([]byte(c.Record))
		return tlog.CheckRecord(c.Proof, tree.N, tree.Hash, c.Index, leaf)
	}
	earlier, err := openTree(c.Key, c.Earlier)
	if err != nil {
		return err
	}
	return tlog.CheckTree(c.Proof, tree.N, tree.Hash, earlier.N, earlier.Hash)
}

func main() {
	var claims []claim
	if err := json.NewDecoder(os.Stdin).Decode(&claims); err != nil {
		panic(err)
	}
	for _, c := range claims {
		fmt.Println(check(c) == nil)
	}
}
