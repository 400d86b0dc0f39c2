package likeness

import (
	"cmp"
	"regexp"
	"strconv"

	"labeler/internal/question"
)

const (
	// runLength is how many consecutive file numbers make a run: several bursts.
	runLength = 20
	// Two runs are one if frames at most longestBurst apart lie on either side of the cut, and
	// their distance is under the share inBurst of that to their crowd.
	longestBurst = 5
	inBurst      = 0.7
)

var numberedName = regexp.MustCompile(`^(.*?)(\d{1,12})[^\d/]*\.[^./]+$`)

// serial is a file's place among a camera's files.
type serial struct {
	stem   string
	number int
}

// serialOf reports false for all but a fixed camera's numbered photos that have no capture time.
func serialOf(frame item) (serial, bool) {
	if !frame.fixed || !frame.CapturedAt.IsZero() || frame.Source != frame.ID {
		return serial{}, false
	}
	parts := numberedName.FindStringSubmatch(frame.Path)
	if parts == nil {
		return serial{}, false
	}
	number, err := strconv.Atoi(parts[2])
	return serial{parts[1], number}, err == nil
}

// runLinks joins the frames that may be of one visit, though no capture time says so.
func runLinks(rows int, itemOf func(row int32) item, pairs []pair) (links [][2]question.ImageID) {
	first := map[serial]question.ImageID{}
	serials := map[int32]serial{}
	for row := range int32(rows) {
		frame := itemOf(row)
		if at, numbered := serialOf(frame); numbered {
			serials[row] = at
			run := serial{at.stem, at.number / runLength}
			first[run] = cmp.Or(first[run], frame.ID)
			links = append(links, [2]question.ImageID{first[run], frame.ID})
		}
	}
	for _, p := range pairs {
		a, numbered := serials[p.a]
		b, alsoNumbered := serials[p.b]
		near := a.stem == b.stem && max(a.number-b.number, b.number-a.number) < longestBurst
		if numbered && alsoNumbered && near && p.share <= inBurst {
			links = append(links, [2]question.ImageID{itemOf(p.a).ID, itemOf(p.b).ID})
		}
	}
	return links
}
