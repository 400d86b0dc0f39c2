// Package unigram splits text into the pieces of a SentencePiece unigram model (Kudo, 2018), as
// SigLIP's tokeniser does.
package unigram

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

const (
	// space starts each word.
	space   = "▁"
	endMark = "</s>"
	// lead is what transformers splits ahead of every text, and then drops. Its score decides, by
	// rounding, between splits that are equally likely, such as those of "7777777".
	lead = space + "<unk>"
	// unknownPenalty makes a character that no piece covers worse than the rarest piece.
	unknownPenalty = 10
)

// Tokenizer is read from a model's tokenizer.json. It is safe for concurrent use.
type Tokenizer struct {
	rules        rules
	pieces       map[string]piece
	longest      int // in bytes
	unknownScore float32
	bytes        [256]int // the ids that spell an unknown character
	end          int
	size         int
}

type piece struct {
	id    int
	score float32 // a log probability
}

// UnmarshalJSON reads the vocabulary and the normalisation rules.
func (t *Tokenizer) UnmarshalJSON(data []byte) error {
	var file struct {
		Normalizer struct {
			Normalizers []struct {
				Rules []byte `json:"precompiled_charsmap"`
			}
		}
		Model struct {
			Type  string
			Vocab [][2]any
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return err
	}
	if file.Model.Type != "Unigram" {
		return errors.New("only a unigram tokeniser is supported")
	}
	for _, step := range file.Normalizer.Normalizers {
		if step.Rules != nil {
			t.rules = parseRules(step.Rules)
		}
	}
	return t.setVocabulary(file.Model.Vocab)
}

func (t *Tokenizer) setVocabulary(entries [][2]any) error {
	t.size = len(entries)
	t.pieces = make(map[string]piece, len(entries))
	for id, entry := range entries {
		text, _ := entry[0].(string)
		score, _ := entry[1].(float64)
		t.pieces[text] = piece{id, float32(score)}
		t.longest = max(t.longest, len(text))
		t.unknownScore = min(t.unknownScore, float32(score)-unknownPenalty)
	}
	var err error
	// No text stands for a special piece.
	special := func(name string) int {
		p, ok := t.pieces[name]
		if !ok {
			err = fmt.Errorf("the vocabulary lacks %s", name)
		}
		delete(t.pieces, name)
		return p.id
	}
	for b := range t.bytes {
		t.bytes[b] = special(fmt.Sprintf("<0x%02X>", b))
	}
	special("<pad>")
	special("<unk>")
	t.end = special(endMark)
	return err
}

// Size returns the number of ids.
func (t *Tokenizer) Size() int { return t.size }

// End returns the id of the mark that ends a sentence.
func (t *Tokenizer) End() int { return t.end }

// Canonical writes text as SigLIP's captions were: in lower case, without ASCII punctuation, and
// with single spaces.
func Canonical(text string) string {
	text = strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r)) {
			return -1
		}
		return r
	}, cases.Lower(language.Und).String(text))
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || r >= '\x1c' && r <= '\x1f' } // as in Python
	return strings.Join(strings.FieldsFunc(text, isSpace), " ")
}

// Encode returns the ids of the likeliest split of a text.
func (t *Tokenizer) Encode(text string) []int {
	words := strings.FieldsFunc(t.rules.apply(text), func(r rune) bool { return r == ' ' })
	if len(words) == 0 {
		return nil
	}
	return t.split(lead + space + strings.Join(words, space))[len(t.split(lead)):]
}

func (t *Tokenizer) split(text string) []int {
	starts := t.likeliestStarts(text)
	var ids []int
	for end := len(text); end > 0; end = starts[end] {
		if p, ok := t.pieces[text[starts[end]:end]]; ok {
			ids = append(ids, p.id)
			continue
		}
		for i := end - 1; i >= starts[end]; i-- {
			ids = append(ids, t.bytes[text[i]])
		}
	}
	slices.Reverse(ids)
	return ids
}

// likeliestStarts runs Viterbi's algorithm: for each prefix of text, it finds where the last piece
// of the likeliest split starts.
func (t *Tokenizer) likeliestStarts(text string) []int {
	starts := make([]int, len(text)+1)
	scores := slices.Repeat([]float32{float32(math.Inf(-1))}, len(text)+1)
	scores[0] = 0
	for start := range text {
		_, size := utf8.DecodeRuneInString(text[start:])
		for end := start + size; end <= min(len(text), start+t.longest); end++ {
			p, ok := t.pieces[text[start:end]]
			if !ok && end > start+size {
				continue
			}
			if !ok {
				p.score = t.unknownScore
			}
			if score := scores[start] + p.score; score > scores[end] {
				scores[end] = score
				starts[end] = start
			}
		}
	}
	return starts
}
