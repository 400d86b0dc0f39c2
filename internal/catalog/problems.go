package catalog

import (
	"cmp"
	"slices"
	"strings"

	"labeler/internal/question"
)

// ProblemKind sorts the files that need an admin's eye.
type ProblemKind string

// The kinds of problem. The labels of a Missing or Changed image are kept.
const (
	Unreadable ProblemKind = "unreadable"
	Missing    ProblemKind = "missing"
	Changed    ProblemKind = "changed"
	Video      ProblemKind = "video"
	NoFeatures ProblemKind = "no_features"
	// Damaged is a file of which some can be labelled.
	Damaged ProblemKind = "damaged"
	// Undetected is a file that the detector failed on, and that therefore has no boxes.
	Undetected ProblemKind = "undetected"
)

// Problem is a file that cannot be labelled.
type Problem struct {
	Kind   ProblemKind `json:"kind" enum:"unreadable,missing,changed,video,no_features,damaged,undetected"`
	Path   string      `json:"file_name"`
	Reason string      `json:"reason"`
	// Image is the image that is missing, was changed or has no features.
	Image question.ImageID `json:"image,omitempty"`
}

// Problems lists them by kind, then path.
func (c *Catalog) Problems() []Problem {
	problems := c.fileProblems()
	c.visitInTurns((*index).itemCount, func(_ *index, i int) {
		if p, ok := c.problemOf(int32(i + 1)); ok {
			problems = append(problems, p)
		}
	})
	for i := range problems {
		problems[i].Path = strings.ToValidUTF8(problems[i].Path, "\uFFFD")
	}
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Path, b.Path)) })
	return problems
}

func (c *Catalog) fileProblems() (problems []Problem) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	x := c.index
	for folder, reason := range c.work.unlisted {
		problems = append(problems, Problem{Kind: Unreadable, Path: folder + "/", Reason: reason})
	}
	for _, reasons := range []map[int32]string{x.problems, c.work.failures} {
		for n, reason := range reasons {
			p := Problem{Kind: Unreadable, Path: x.file(n).path, Reason: reason}
			if x.files[n].state == awaitingFFmpeg {
				p.Kind = Video
			}
			problems = append(problems, p)
		}
	}
	for path, reason := range x.boxes.Failures {
		if n, known := x.fileNamed(path); x.boxes.On && known && x.files[n].state == holding {
			problems = append(problems, Problem{Kind: Undetected, Path: path, Reason: "the detector said: " + reason})
		}
	}
	for id, warning := range x.warnings {
		if source := x.item(id); source.present {
			problems = append(problems, Problem{Kind: Damaged, Path: x.file(source.file).path, Reason: warning})
		}
	}
	return problems
}

// problemOf says what is wrong with an item. A file that is gone is reported once, for its source.
func (c *Catalog) problemOf(id int32) (p Problem, ok bool) {
	x := c.index
	img := x.item(id)
	unembedded := img.standing == offered && img.row == none && c.cache == nil
	sourceGone := img.part == none && !img.present && img.file != none
	if !unembedded && !sourceGone {
		return p, false
	}
	f := &x.files[x.sourceOf(id).file]
	p = Problem{Path: x.pathOf(f) + x.partOf(id).Suffix(), Image: question.ImageID(id)}
	switch {
	case unembedded:
		p.Kind = NoFeatures
		p.Reason = "the features given with --features have no row for it"
	case f.state == gone:
		p.Kind = Missing
		p.Reason = "the file is gone; its labels are kept, and return with it under any name"
	case f.image != id:
		p.Kind = Changed
		p.Reason = "the file now holds another picture; the labels stay with the old one"
	}
	return p, p.Kind != ""
}
