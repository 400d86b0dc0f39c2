package labelfile

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"labeler/internal/question"
)

const columnFirstPath = "first_file_name"

// Event is the visit that an entry belongs to.
type Event struct {
	Number int
	// Images counts all its items, answered or not.
	Images     int
	Start, End time.Time
}

// writeEvents writes a row for each run of entries with the same event. Extra cells are those of its first entry.
func writeEvents(c *Content, w io.Writer) error {
	questions := slices.DeleteFunc(slices.Clone(c.Questions), func(q question.Question) bool { return q.Traits().HasPoints })
	header := []string{"event", columnFirstPath, "start", "end", "images", "labelled", "predicted"}
	for _, q := range questions {
		header = append(header, q.Name, q.Name+pick(q.Traits().HasClasses, "_images", "_max"))
	}
	out := csv.NewWriter(w)
	write := func(cells []string) { _ = out.Write(cells) } // the writer keeps its error for the end
	write(guardAll(slices.Concat(header, c.extraNames(header))))

	var entries []Entry
	err := c.Entries(func(e *Entry) error {
		if len(entries) > 0 && entries[0].Event.Number != e.Event.Number {
			write(eventRow(questions, entries))
			entries = entries[:0]
		}
		entries = append(entries, *e)
		return out.Error()
	})
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		write(eventRow(questions, entries))
	}
	out.Flush()
	return out.Error()
}

func guardAll(texts []string) []string {
	for i, text := range texts {
		texts[i] = guardText(text)
	}
	return texts
}

func eventRow(questions question.Questions, entries []Entry) []string {
	first := &entries[0]
	var labelled, predicted int
	for i := range entries {
		if e := &entries[i]; !e.Empty() {
			labelled++
		} else if e.Model.Unnameable || len(e.Model.Guesses) > 0 {
			predicted++
		}
	}
	row := []string{
		strconv.Itoa(first.Event.Number), guardPath(first.Path), formatClock(first.Event.Start), formatClock(first.Event.End),
		strconv.Itoa(first.Event.Images), strconv.Itoa(labelled), strconv.Itoa(predicted),
	}
	for i := range questions {
		q := &questions[i]
		var byPeople, all []question.Answer
		for j := range entries {
			if guess, source := entries[j].answer(q.ID); source != "" && !guess.CantTell {
				all = append(all, q.Current(guess.Answer))
				if source == sourceHuman {
					byPeople = append(byPeople, q.Current(guess.Answer))
				}
			}
		}
		if q.Traits().HasClasses {
			row = append(row, guardAll(eventClasses(q, byPeople, all))...)
		} else {
			row = append(row, eventValues(all)...)
		}
	}
	for _, cell := range first.Extra {
		row = append(row, cell.inCSV(guardText))
	}
	return row
}

// eventClasses returns what was seen in an event, and the number of images of each class. Most visits end in
// empty frames, so those decide only if there is nothing else; and what people saw comes before the model's word.
func eventClasses(q *question.Question, byPeople, all []question.Answer) []string {
	names, images := rankClasses(q, all)
	counts := make([]string, len(names))
	for i, name := range names {
		counts[i] = fmt.Sprintf("%s: %d", name, images[name])
	}
	seen := names
	if len(names) == 0 && len(all) > 0 {
		seen = namesOrNone(q, all[0])
	}
	if q.Traits().OneClass && len(names) > 0 {
		peoples, _ := rankClasses(q, byPeople)
		candidates := slices.Concat(peoples, names)
		at := slices.IndexFunc(candidates, func(name string) bool { return !question.MeansEmpty(name) })
		seen = []string{candidates[max(at, 0)]}
	}
	return []string{strings.Join(seen, "; "), strings.Join(counts, "; ")}
}

// rankClasses returns the names of the classes given, the commonest first, and how often each is.
func rankClasses(q *question.Question, answers []question.Answer) (names []string, images map[string]int) {
	images = map[string]int{}
	for _, class := range q.LiveClasses() {
		for _, answer := range answers {
			if answer.Has(class.ID) {
				images[class.Name]++
			}
		}
	}
	return slices.SortedFunc(maps.Keys(images), func(a, b string) int { return cmp.Or(images[b]-images[a], cmp.Compare(a, b)) }), images
}

// eventValues returns a slider's mean and its greatest value.
func eventValues(answers []question.Answer) []string {
	if len(answers) == 0 {
		return []string{"", ""}
	}
	sum := 0.0
	greatest := answers[0].Value
	for _, answer := range answers {
		sum += answer.Value
		greatest = max(greatest, answer.Value)
	}
	return []string{formatNumber(significant(sum/float64(len(answers)), 6)), formatNumber(greatest)}
}
