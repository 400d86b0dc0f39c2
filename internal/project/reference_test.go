package project_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	unnameable = "unnameable"
	// withdrawn stands in the place of an answer that is taken back.
	withdrawn = ""
)

// said is one answer, in the words of an export. The question "unnameable" has the answer "true".
type said struct {
	image, person, question, answer string
	ruling                          bool
}

type deed struct {
	said   []said
	undone bool
}

// reference works out an export the slow way, from all that was ever done. It shares no code with the ledger.
type reference struct {
	deeds    []*deed
	excluded map[string]bool
	// The question dependent does not apply where another has the answer in unless.
	dependent string
	unless    said
}

// standing replays the deeds that are not undone, and returns the answers that are left for an image, oldest first.
func (r *reference) standing(image string) (standing []said) {
	for _, d := range r.deeds {
		before := slices.Clone(standing)
		for _, s := range d.said {
			if !d.undone && s.image == image {
				// Answers given together all take the place of a ruling "unnameable".
				s.ruling = s.ruling || s.question != unnameable && slices.Contains(before, said{image, s.person, unnameable, "true", true})
				standing = replay(standing, s)
			}
		}
		for _, s := range d.said {
			if !d.undone && s.image == image && s.question == r.unless.question && s.answer == r.unless.answer {
				standing = slices.DeleteFunc(standing, func(old said) bool { return old.person == s.person && old.question == r.dependent })
			}
		}
	}
	return standing
}

func replay(standing []said, s said) []said {
	replaces := func(old said) bool {
		return old.person == s.person && (old.question == s.question || old.question == unnameable || s.question == unnameable)
	}
	for _, old := range standing {
		if replaces(old) && old.question == s.question && old.answer == s.answer && !s.ruling {
			return standing
		}
	}
	for _, old := range standing {
		s.ruling = s.ruling || replaces(old) && old.ruling
	}
	if standing = slices.DeleteFunc(standing, replaces); s.answer == withdrawn {
		return standing
	}
	return append(standing, s)
}

func (r *reference) counted(image string) []said {
	return slices.DeleteFunc(r.standing(image), func(s said) bool { return r.excluded[s.person] })
}

// row returns the filled cells of an image's row, by question.
func (r *reference) row(image string) map[string]string {
	counted := r.counted(image)
	people, answers := map[string]bool{}, map[string][]string{}
	for _, s := range counted {
		people[s.person] = true
		answers[s.question] = append(answers[s.question], s.answer)
	}
	row := map[string]string{}
	for name, given := range answers {
		if strings.HasPrefix(name, "slider") {
			row[name] = median(given)
		} else if name != unnameable {
			row[name] = commonest(given)
		}
	}
	if 2*len(answers[unnameable]) > len(people) {
		row = map[string]string{unnameable: "true"}
	}
	for _, s := range counted {
		if s.ruling {
			maps.DeleteFunc(row, func(name, _ string) bool { return name == unnameable || s.question == unnameable })
			row[s.question] = s.answer
		}
	}
	if r.unless.answer != "" && row[r.unless.question] == r.unless.answer {
		delete(row, r.dependent)
	}
	return row
}

func commonest(answers []string) (best string) {
	votes := map[string]int{}
	for _, answer := range answers {
		votes[answer]++
	}
	for _, answer := range answers {
		if votes[answer] > votes[best] {
			best = answer
		}
	}
	return best
}

func median(answers []string) string {
	values := make([]float64, len(answers))
	for i, answer := range answers {
		values[i], _ = strconv.ParseFloat(answer, 64)
	}
	slices.Sort(values)
	return strconv.FormatFloat((values[(len(values)-1)/2]+values[len(values)/2])/2, 'g', -1, 64)
}

// vouches reports whether a person may be named for an answer: they gave it or, if nobody did, took part in it.
func (r *reference) vouches(image, name, answer, person string) bool {
	given := slices.DeleteFunc(r.counted(image), func(s said) bool { return s.question != name })
	if exact := slices.DeleteFunc(slices.Clone(given), func(s said) bool { return s.answer != answer }); len(exact) > 0 {
		given = exact
	}
	return slices.ContainsFunc(given, func(s said) bool { return s.person == person })
}

// rename gives every answer of one class, past ones too, another name. That merges it if the name is taken.
func (r *reference) rename(name, from, to string) {
	if r.unless.answer == from {
		r.unless.answer = to
	}
	for _, d := range r.deeds {
		for i, s := range d.said {
			if s.question == name && s.answer == from {
				d.said[i].answer = to
			}
		}
	}
}
