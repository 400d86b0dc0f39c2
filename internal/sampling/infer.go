package sampling

import (
	"math"
	"path"
	"slices"

	"labeler/internal/question"
)

const (
	// inferRisk is the chance below which a run of low ids is taken for no accident.
	inferRisk = 1e-5
	// inferWindow is how many labels show how far the ids reach at one moment.
	inferWindow = 10
	// inferReach bounds, in mean gaps between labelled ids, the search for the first image of a new folder.
	inferReach = 8
)

// Infer finds the batches of a project that did not record them, from the images that were
// handed out, in order. Files that are found together get their ids in random order, so if
// k images in a row lie in the lowest share s of the ids, the others came later, but for a chance of s^k.
func Infer(handedOut []question.ImageID, last question.ImageID, pathOf func(question.ImageID) string) Batches {
	batches := Batches{Seen: last}
	var highest question.ImageID
	run := 0
	for i, id := range handedOut {
		highest = max(highest, id)
		run++
		reach := last
		if next := handedOut[i+1:]; len(next) > 0 {
			if next[0] <= highest {
				continue
			}
			reach = slices.Max(next[:min(len(next), inferWindow)])
		}
		if run < minLabelled || reach <= highest || float64(run)*math.Log(float64(highest)/float64(reach)) > math.Log(inferRisk) {
			continue
		}
		first := firstOfNewFolder(highest, min(reach, highest+1+inferReach*highest/question.ImageID(run)), pathOf)
		batches.Later = append(batches.Later, Batch{First: first})
		highest = first - 1
		run = 0
	}
	return batches
}

// firstOfNewFolder returns the first image after known, up to limit, that lies in a folder of
// none of the images up to known. Failing that it returns the very next image.
func firstOfNewFolder(known, limit question.ImageID, pathOf func(question.ImageID) string) question.ImageID {
	folders := map[string]bool{}
	for id := question.ImageID(1); id <= limit; id++ {
		folder := path.Dir(pathOf(id))
		if id <= known {
			folders[folder] = true
		} else if !folders[folder] {
			return id
		}
	}
	return known + 1
}
