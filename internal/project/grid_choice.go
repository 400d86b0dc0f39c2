package project

import (
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/question"
)

// An image that the model is unsure of costs one action whenever it is asked singly, and teaches most
// if that is early. So a grid asks for single labels until a screen is both large and safe.
const (
	// screenConfidence keeps an image off the screens until the model is this sure.
	// Those of safeConfidence go first, as their labels settle many of the others.
	screenConfidence, safeConfidence = 0.9, 0.99
	// A screen needs more than worthwhileSize images or, near the end, one for every imagesPerTile that are left.
	worthwhileSize, imagesPerTile = ScreenSize / 4, 50
	// discoveryLull is how many labels must pass without a new class. Until a class is found,
	// the model takes its images for another's, and is sure of it.
	discoveryLull = 15
	// Confirmed screens teach little and make the model surer than it should be. So each of the latest
	// teachingWindow actions that was a screen calls for singlesPerScreen, and one more for each correction.
	teachingWindow, singlesPerScreen, maxSinglesPerScreen = 40, 1, 8
)

// discovering reports whether one of the latest labels was the first of its class, or there are hardly any.
func discovering(log []question.Label, q *question.Question) bool {
	seen := make([]bool, len(q.Classes)+1)
	since := 0
	for i := range log {
		label := &log[i]
		if label.Purpose != question.Training || !label.Covers(q.ID) {
			continue
		}
		since++
		answer, _ := label.Answers.For(q.ID)
		classes := answer.Classes()
		if len(classes) == 0 {
			// The first image without any counts as a find too.
			classes = []question.ClassID{0}
		}
		for _, class := range classes {
			if !seen[q.Resolve(class)] {
				seen[q.Resolve(class)] = true
				since = 0
			}
		}
	}
	return since < discoveryLull
}

// needsTeaching reports whether the latest screens call for more single labels than have come.
// An action that labelled an event counts as a single label, since it answered an image that the model chose.
func needsTeaching(l *ledger.Ledger, q *question.Question, events []question.ActionID) bool {
	owed := 0
	log := l.Log()
	for range teachingWindow {
		if len(log) == 0 {
			break
		}
		labels := l.OfAction(log[len(log)-1].Action)
		log = log[:len(log)-len(labels)]
		if labels[0].Undoes != 0 || l.Undone(labels[0].ID) {
			continue
		}
		if len(labels) > 1 && len(labels) <= ScreenSize && !slices.Contains(events, labels[0].Action) {
			_, agreeing := commonest(question.Questions{*q}, labels)
			owed += min(singlesPerScreen+len(labels)-agreeing, maxSinglesPerScreen)
		} else if labels[0].Purpose == question.Training {
			owed--
		}
	}
	return owed > 0
}

// bestScreen returns the group that fills the largest screen from tiles that come most certain
// first, and the least chance that an image on it may have. It reports false if none is worth showing.
func bestScreen(tiles []tile, left int) (best group, least float64, ok bool) {
	if len(tiles) == 0 {
		return 0, 0, false
	}
	for _, least := range []float64{safeConfidence, screenConfidence} {
		if best, size := fullest(tiles, least); size > max(1, min(worthwhileSize, left/imagesPerTile)) {
			return best, least, true
		}
	}
	// A model that has seen only hard images doubts even the easy ones, but still ranks them well.
	least = min(screenConfidence, tiles[len(tiles)/4].chance)
	best, size := fullest(tiles, least)
	return best, least, size >= 2*worthwhileSize
}

// fullest returns the group with the most tiles of at least a chance, or the first to fill a screen.
func fullest(tiles []tile, least float64) (best group, size int) {
	sizes := map[group]int{}
	for _, t := range tiles {
		if t.chance < least || size == ScreenSize {
			break
		}
		if sizes[t.group]++; sizes[t.group] > size {
			best = t.group
			size = sizes[t.group]
		}
	}
	return best, size
}

// tilesOf returns the first n tiles of a group that have at least a chance.
func tilesOf(tiles []tile, of group, least float64, n int) []tile {
	tiles = slices.DeleteFunc(slices.Clone(tiles), func(t tile) bool { return t.group != of || t.chance < least })
	return tiles[:min(len(tiles), n)]
}
