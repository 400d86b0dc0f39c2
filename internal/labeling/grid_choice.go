package labeling

import (
	"cmp"
	"maps"
	"slices"

	"labeler/internal/ledger"
	"labeler/internal/schema"
)

// An image that the model is unsure of costs one action whenever it is asked singly, and teaches most
// if that is early. So a grid asks for single labels until a screen is both large and safe.
const (
	// screenConfidence keeps an image off the screens until the model is this sure.
	screenConfidence = 0.9
	// A screen must save worthwhileSaving actions or, near the end, one for every imagesPerSaving that are left.
	worthwhileSaving, imagesPerSaving = ScreenSize / 4, 50
	// discoveryLull is how many labels must pass without a new class. Until a class is found,
	// the model takes its images for another's, and is sure of it.
	discoveryLull = 15
	// Confirmed screens teach little and make the model surer than it should be. So each of the latest
	// teachingWindow actions that was a screen calls for singlesPerScreen, and one more for each correction.
	teachingWindow, singlesPerScreen, maxSinglesPerScreen = 40, 0.5, 8
)

// tile is an image that could go on a screen, with the chance that it belongs there.
type tile struct {
	image  schema.ImageID
	chance float64
}

// discovering reports whether one of the latest labels was the first of its class, or there are hardly any.
func discovering(l *ledger.Ledger, q *schema.Question) bool {
	seen, since := make([]bool, len(q.Classes)+1), 0
	for _, label := range l.Log() {
		if answer, _ := label.Answers.For(q.ID); label.Purpose == schema.Training && label.Covers(q.ID) {
			since++
			if class := q.Resolve(answer.Class); !seen[class] {
				seen[class], since = true, 0
			}
		}
	}
	return since < discoveryLull
}

// needsTeaching reports whether the latest screens call for more single labels than have come.
func needsTeaching(l *ledger.Ledger, q *schema.Question) bool {
	owed, log := 0.0, l.Log()
	for range teachingWindow {
		if len(log) == 0 {
			break
		}
		labels := l.OfAction(log[len(log)-1].Action)
		log = log[:len(log)-len(labels)]
		if len(labels) > 1 && len(labels) <= ScreenSize {
			_, agreeing := commonest(schema.Questions{*q}, labels)
			owed += min(singlesPerScreen+float64(len(labels)-agreeing), maxSinglesPerScreen)
		} else if labels[0].Purpose == schema.Training {
			owed--
		}
	}
	return owed >= 1
}

// groupByClass returns the images predicted as each class, and as unnameable under 0, the most certain first.
func groupByClass(q *schema.Question, ids []schema.ImageID, predictions []schema.Prediction) map[schema.ClassID][]tile {
	groups := map[schema.ClassID][]tile{}
	for i, prediction := range predictions {
		if prediction.Unnameable {
			groups[0] = append(groups[0], tile{ids[i], prediction.UnnameableChance})
		} else if guess, _ := prediction.For(q.ID); q.Resolve(guess.Class) != 0 {
			class := q.Resolve(guess.Class)
			groups[class] = append(groups[class], tile{ids[i], guess.Confidence * (1 - prediction.UnnameableChance)})
		}
	}
	for _, tiles := range groups {
		slices.SortStableFunc(tiles, func(a, b tile) int { return cmp.Compare(b.chance, a.chance) })
	}
	return groups
}

func confident(tiles []tile) []tile {
	if end := slices.IndexFunc(tiles, func(t tile) bool { return t.chance < screenConfidence }); end >= 0 {
		return tiles[:end]
	}
	return tiles
}

// rankScreens returns the classes whose screens are expected to save enough work, the best first.
// Labelling singly takes one action an image; a screen takes one, and two for each correction.
func rankScreens(groups map[schema.ClassID][]tile, left int) []schema.ClassID {
	saved := map[schema.ClassID]float64{}
	for class, tiles := range groups {
		actions := -1.0
		for _, t := range confident(tiles[:min(len(tiles), ScreenSize)]) {
			actions += 1 - 2*(1-t.chance)
		}
		if actions > min(worthwhileSaving, float64(left)/imagesPerSaving) {
			saved[class] = actions
		}
	}
	return slices.SortedFunc(maps.Keys(saved), func(a, b schema.ClassID) int {
		return cmp.Or(cmp.Compare(saved[b], saved[a]), cmp.Compare(a, b))
	})
}
