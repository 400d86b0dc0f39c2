package unigram

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"
)

// rules are a model's replacements for characters, close to Unicode's NFKC. They are stored as a
// double-array trie (the layout of Darts-clone), whose leaves point into a list of texts.
type rules struct {
	trie         []node
	replacements string // each ends in a zero byte
}

type node uint32

func (n node) label() uint32 { return uint32(n) & (1<<31 | 0xff) }
func (n node) endsKey() bool { return n>>8&1 == 1 }
func (n node) value() int    { return int(n & (1<<31 - 1)) }
func (n node) offset() int   { return int(n >> 10 << (n & (1 << 9) >> 6)) }

// parseRules reads the trie's size in bytes, the trie, and the replacements.
func parseRules(data []byte) rules {
	if len(data) < 4 {
		return rules{}
	}
	size := min(int(binary.LittleEndian.Uint32(data)), len(data)-4)
	r := rules{trie: make([]node, size/4), replacements: string(data[4+size:])}
	for i := range r.trie {
		r.trie[i] = node(binary.LittleEndian.Uint32(data[4+4*i:]))
	}
	return r
}

// at tolerates a damaged trie.
func (r rules) at(index int) node {
	if index >= len(r.trie) {
		return 0
	}
	return r.trie[index]
}

func (r rules) apply(text string) string {
	var out strings.Builder
	for text != "" {
		replacement, length := r.longestMatch(text)
		if length == 0 {
			var character rune
			character, length = utf8.DecodeRuneInString(text)
			replacement = string(character)
		}
		out.WriteString(replacement)
		text = text[length:]
	}
	return out.String()
}

// longestMatch returns what replaces the start of text, and how many bytes; 0 if no rule applies.
func (r rules) longestMatch(text string) (replacement string, length int) {
	position := r.at(0).offset()
	for i := range len(text) {
		position ^= int(text[i])
		n := r.at(position)
		if n.label() != uint32(text[i]) {
			break
		}
		position ^= n.offset()
		if n.endsKey() {
			replacement, _, _ = strings.Cut(r.replacements[min(r.at(position).value(), len(r.replacements)):], "\x00")
			length = i + 1
		}
	}
	return replacement, length
}
