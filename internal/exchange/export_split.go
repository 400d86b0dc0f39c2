package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"labeler/internal/labelfile"
	"labeler/internal/likeness"
	"labeler/internal/phrase"
	"labeler/internal/question"
	"labeler/internal/split"
)

// What a split can keep together, besides the images with one value of a field.
const (
	byEvent = "event"
	byImage = "image"
)

// defaultShares serve the formats that are always split.
const defaultShares = "80/20"

// SplitOptions ask for the images to be dealt to train, validation and test.
type SplitOptions struct {
	// Shares is as in "80/10/10". Without it there is no split, unless the format needs one.
	Shares string
	// By is a field, "event", which is the default, or "image".
	By   string
	Seed uint64
}

// Check reports why a split cannot be made in a format, before any image is embedded.
func (o SplitOptions) Check(format labelfile.Format) (err error) {
	switch {
	case o.Shares != "" && !format.Splits:
		return question.Invalidf("split", "the format %s has no place for it; export csv with the same options for the list", format.Name)
	case o.Shares != "":
		_, err = split.ParseShares(o.Shares)
	case o != SplitOptions{} && !format.NeedsSplit:
		return question.Invalidf("split", "give the shares too, such as 80/10/10")
	}
	return err
}

// Wanted reports whether an export in a format is split.
func (o SplitOptions) Wanted(format labelfile.Format) bool {
	return o.Shares != "" || format.NeedsSplit
}

// splitFiles gives each file its part, and leaves out those that have no place in a training set.
func (x *Export) splitFiles() (err error) {
	shares, err := split.ParseShares(cmp.Or(x.Split.Shares, defaultShares))
	if err != nil {
		return err
	}
	x.dropFiles("Left out as set aside", func(id question.ImageID) bool { return x.ledger.Marks(id).SetAside })
	copies, err := x.nearDuplicates()
	if err != nil {
		return err
	}
	by := cmp.Or(x.Split.By, byEvent)
	x.split, err = x.deal(shares, by, copies)
	asked := x.Split.Shares != "" || x.Split.By != ""
	if errors.Is(err, split.ErrTooFewGroups) && !asked {
		x.Notes.Addf("The labelled images come from too few events to hold one back, so they are split one by one. The error on validation will be too low.")
		by = byImage
		if x.split, err = x.deal(shares, by, copies); errors.Is(err, split.ErrTooFewGroups) {
			err = nil
		}
	}
	if errors.Is(err, split.ErrTooFewGroups) {
		return x.errTooFewGroups(by)
	} else if err != nil {
		return err
	}
	x.dropFiles("Left out of validation and test, which take only people's answers", func(id question.ImageID) bool {
		return x.split.Part(id) != split.Train && x.ledger.Consensus(id).Labels == 0
	})
	x.content.Split = true
	x.content.HasTest = x.split.Groups[split.Test] > 0
	x.noteParts(by)
	x.noteAbsentClasses()
	return nil
}

func (x *Export) dropFiles(why string, drops func(question.ImageID) bool) {
	var dropped []string
	x.files = slices.DeleteFunc(x.files, func(file question.File) bool {
		if drops(file.Image) {
			dropped = append(dropped, file.Path)
			return true
		}
		return false
	})
	x.note(why, dropped)
}

func (x *Export) nearDuplicates() (*likeness.Duplicates, error) {
	found, err := x.Duplicates(x.ctx)
	if err != nil {
		return nil, err
	}
	if found.Unsearched > 0 {
		x.Notes.Addf("Not searched for near-duplicates, for want of features: %s. Their copies may lie on different sides.", phrase.Count(found.Unsearched, "image"))
	}
	return found, nil
}

// deal groups all the project's images, and not only the exported ones, so that new labels change no group.
func (x *Export) deal(shares split.Shares, by string, copies *likeness.Duplicates) (*split.Split, error) {
	var last question.ImageID
	for item := range x.images.Items() {
		last = item.ID
	}
	d := split.Deal{Groups: split.NewGroups(last), Shares: shares, Seed: x.Split.Seed}
	field, isField := x.fields.Find(by)
	if !isField && by != byEvent && by != byImage {
		return nil, question.Invalidf("split-by", "there is no field %q; choose from %s", by, strings.Join(append(x.fields.Names(), byEvent, byImage), ", "))
	}
	x.joinPictures(d.Groups, by != byImage || isField)
	values := map[question.ImageID]string{}
	if isField {
		values = x.joinByField(d.Groups, field.Name)
	}
	if copies.Runs != nil && by != byImage {
		for _, link := range copies.Runs() {
			d.Join(link[0], link[1])
		}
	}
	for _, ids := range copies.Groups {
		for _, id := range ids {
			d.Join(ids[0], id)
		}
	}
	d.Name = func(id question.ImageID) string {
		if value := values[id]; value != "" {
			return value
		}
		// Ids follow the order in which files were read, and the start of an event does not.
		if event := x.fields.EventItems(id); by != byImage && len(event) > 0 {
			id = event[0]
		}
		key := x.images.Key(id)
		return string(key[:])
	}
	for id, consensus := range x.ledger.Labelled() {
		if consensus.Purpose == question.Test {
			d.Tests = append(d.Tests, id)
		}
	}
	for _, file := range x.files {
		if x.writes(question.Label{Verdict: x.ledger.Consensus(file.Image).Verdict}) {
			d.Labelled = append(d.Labelled, file.Image)
		}
	}
	return d.Split()
}

// joinPictures keeps together the boxes of one picture and, if asked, the items of one event.
func (x *Export) joinPictures(groups split.Groups, events bool) {
	type place struct {
		source       question.ImageID
		frame, event int
	}
	first := map[place]question.ImageID{}
	for item := range x.images.Items() {
		at := place{source: item.Source, frame: item.Frame}
		if event := x.fields.Event(item.ID); events && event != 0 {
			at = place{event: event}
		} else if !item.IsBox() {
			continue
		}
		first[at] = cmp.Or(first[at], item.ID)
		groups.Join(first[at], item.ID)
	}
}

// joinByField returns each item's value. An exact copy in another folder has a second one, and joins the two.
func (x *Export) joinByField(groups split.Groups, field string) map[question.ImageID]string {
	values := map[question.ImageID]string{}
	first := map[string]question.ImageID{}
	var lacking []string
	for file := range x.images.FilesOf(func(id question.ImageID) bool { return id != 0 }) {
		item, known := x.images.Image(file.Image)
		if !known {
			continue
		}
		item.Path = file.Path
		value := x.fields.Value(field, item)
		if value == "" {
			lacking = append(lacking, file.Path)
			continue
		}
		values[item.ID] = cmp.Or(values[item.ID], value)
		values[item.Source] = cmp.Or(values[item.Source], value)
		first[value] = cmp.Or(first[value], item.ID)
		groups.Join(first[value], item.ID)
	}
	x.note("Split by event, for want of a value of "+field, lacking)
	return values
}

func (x *Export) errTooFewGroups(by string) error {
	groups := x.split.Groups
	why := "near-duplicates joined"
	if x.ledger.Counts().Tests > 0 {
		why += " and the imported test set's groups in test"
	}
	return question.Invalidf("split", "by %s, with %s, the labelled images make %s: too few to give each part one. Label more widely, or split by something finer",
		by, why, phrase.Count(groups[split.Train]+groups[split.Validation]+groups[split.Test], "group"))
}

func (x *Export) noteParts(by string) {
	var files [3]int
	for _, file := range x.files {
		files[x.split.Part(file.Image)]++
	}
	var parts []string
	for part := split.Train; part <= split.Test; part++ {
		if files[part] > 0 {
			parts = append(parts, fmt.Sprintf("%s has %s (%s)", part, phrase.Count(files[part], "file"), phrase.Count(x.split.Groups[part], "labelled group")))
		}
	}
	if len(parts) > 0 {
		x.Summary = fmt.Sprintf("Split by %s with seed %d: %s.", by, x.Split.Seed, strings.Join(parts, ", "))
	}
	if by == byEvent && x.fields.Events().Len() == 0 {
		x.Summary += " No image has a capture time, so only near-duplicates and runs of a fixed camera's numbered files are kept together."
	}
}

// noteAbsentClasses warns of classes that a part lacks, which a network then cannot learn or be scored on.
func (x *Export) noteAbsentClasses() {
	for _, q := range x.content.Questions {
		seen := map[question.ClassID][3]bool{}
		for _, file := range x.files {
			answer, _ := x.ledger.Consensus(file.Image).Answers.For(q.ID)
			for _, class := range answer.Classes() {
				parts := seen[class]
				parts[x.split.Part(file.Image)] = true
				seen[class] = parts
			}
		}
		for part := split.Train; part <= split.Test; part++ {
			var absent []string
			for _, class := range q.LiveClasses() {
				if parts, labelled := seen[class.ID]; labelled && !parts[part] && x.split.Groups[part] > 0 {
					absent = append(absent, class.Name)
				}
			}
			if len(absent) > 0 {
				x.Notes.Addf("No image in %s is labelled %s.", part, phrase.List(absent))
			}
		}
	}
}
