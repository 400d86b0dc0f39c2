package project

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"

	"labeler/internal/question"
)

const (
	// maxTiles bounds the guesses that are kept for a question.
	maxTiles = 8192
	// A prediction's cost grows with the labels, so a screen renews renewalWork / labels guesses, or else leastRenewed.
	renewalWork, leastRenewed = 1_000_000, 192
)

// group is shared by equal answers, whose images can go on one screen.
type group uint64

const unnameableGroup group = 0

func groupOf(answer question.Answer) group { return group(answer.Hash(0)) }

// tile is the model's guess at an image that could go on a screen.
type tile struct {
	image question.ImageID
	// answer is zero in unnameableGroup.
	answer question.Answer
	group  group
	chance float64
	// turn says when the guess was made.
	turn int
}

// gridGuesses keeps guesses from one screen to the next, since making them all again would take seconds.
type gridGuesses struct {
	sync.Mutex
	turn  int
	tiles map[question.QuestionID]map[question.ImageID]tile
}

// renew drops the guesses at images that are not among the free ones, whose order it changes.
// It then predicts up to n of those: the ones without a guess first, then those with the oldest.
func (g *gridGuesses) renew(model *Model, q *question.Question, free []question.ImageID, n int) {
	stillFree := map[question.ImageID]bool{}
	for _, id := range free {
		if _, guessed := g.tiles[q.ID][id]; guessed {
			stillFree[id] = true
		}
	}
	kept := slices.SortedFunc(maps.Values(g.tiles[q.ID]), func(a, b tile) int { return cmp.Compare(a.turn, b.turn) })
	kept = slices.DeleteFunc(kept, func(t tile) bool { return !stillFree[t.image] })
	tiles := map[question.ImageID]tile{}
	kept = kept[max(0, len(kept)-maxTiles):]
	for _, t := range kept {
		tiles[t.image] = t
	}
	if g.tiles == nil {
		g.tiles = map[question.QuestionID]map[question.ImageID]tile{}
	}
	g.tiles[q.ID] = tiles
	g.turn++

	var due []question.ImageID
	for i := 0; i < len(free) && len(due) < n; i++ {
		j := i + rand.IntN(len(free)-i)
		free[i], free[j] = free[j], free[i]
		if _, guessed := tiles[free[i]]; !guessed {
			due = append(due, free[i])
		}
	}
	g.predict(model, q, append(due, imagesOf(kept[:min(len(kept), n-len(due))])...))
}

func (g *gridGuesses) predict(model *Model, q *question.Question, ids []question.ImageID) {
	for i, prediction := range model.Within(ScopeOf(question.Questions{*q}, []question.QuestionID{q.ID}, false)).Predict(ids) {
		t := tile{image: ids[i], chance: prediction.UnnameableChance, turn: g.turn}
		if !prediction.Unnameable {
			guess, guessed := prediction.For(q.ID)
			if !guessed || guess.CantTell {
				continue
			}
			t.answer = guess.Answer
			t.group = groupOf(guess.Answer)
			t.chance = guess.Confidence * (1 - prediction.UnnameableChance)
		}
		g.tiles[q.ID][ids[i]] = t
	}
}

// ranked returns the guesses at a question, the most certain first.
func (g *gridGuesses) ranked(q *question.Question) []tile {
	tiles := slices.Collect(maps.Values(g.tiles[q.ID]))
	for i := range tiles {
		if t := &tiles[i]; t.group != unnameableGroup {
			t.answer = q.Current(t.answer)
			t.group = groupOf(t.answer)
		}
	}
	slices.SortFunc(tiles, func(a, b tile) int { return cmp.Or(cmp.Compare(b.chance, a.chance), cmp.Compare(a.image, b.image)) })
	return tiles
}

func imagesOf(tiles []tile) []question.ImageID {
	ids := make([]question.ImageID, len(tiles))
	for i, t := range tiles {
		ids[i] = t.image
	}
	return ids
}
