package labelfile

import (
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"strings"

	"labeler/internal/question"
)

// studioImage names the Image tag. It differs from the data's key, which a question may well share.
const studioImage = columnPath

// writeLabelStudio puts the annotator in a task's data, since Label Studio refuses a completed_by that is not one of its users.
func writeLabelStudio(c *Content, w io.Writer) error {
	tasks := jsonList{w: w}
	id := 0
	var meta studioMeta
	for _, q := range c.Questions {
		if holdsSeveral(q.Kind) {
			meta.Tags = append(meta.Tags, q.Name)
		}
	}
	extra := c.extraNames([]string{"image", columnPath, columnAnnotator, columnLabelledAt, columnSplit})
	err := c.Entries(func(e *Entry) error {
		id++
		link := "/data/local-files/?d=" + strings.NewReplacer("+", "%20", "%2F", "/").Replace(url.QueryEscape(e.Path))
		task := studioTask{ID: id, Data: object[any]{{"image", link}, {columnPath, e.Path}}, Meta: meta}
		if !e.Empty() {
			task.Data = append(task.Data, member[any]{columnAnnotator, e.Annotator}, member[any]{columnLabelledAt, formatTime(e.At)})
			if c.hasSplitColumn() {
				task.Data = append(task.Data, member[any]{columnSplit, c.splitOf(e)})
			}
			task.Annotations = []studioAnnotation{{Result: c.studioResults(e, sourceHuman, e.Unnameable), CreatedAt: scalar(formatTime(e.At))}}
		}
		for i, name := range extra {
			if value := e.Extra[i].json(); value != nil {
				task.Data = append(task.Data, member[any]{name, value})
			}
		}
		if results := c.studioResults(e, sourceModel, e.Model.Unnameable); len(results) > 0 {
			task.Predictions = []studioAnnotation{{Result: results, ModelVersion: "labeler"}}
		}
		return tasks.add(&task)
	})
	if err != nil {
		return err
	}
	return tasks.end()
}

// studioResults lists the answers of an entry that come from one source.
func (c *Content) studioResults(e *Entry, from string, unnameable bool) (results []studioResult) {
	add := func(name, kind string, value studioValue) *studioResult {
		results = append(results, studioResult{FromName: name, ToName: studioImage, Type: kind, Value: value})
		return &results[len(results)-1]
	}
	if unnameable {
		add(question.UnnameableName, studioChoices, studioValue{Choices: []scalar{question.UnnameableName}})
	}
	var cantTell []scalar
	for _, q := range c.Questions {
		answer, source := e.answer(q.ID)
		switch {
		case source != from:
		case LeavesCellsEmpty(answer.Answer):
			cantTell = append(cantTell, scalar(q.Name+pick(answer.CantTell, "", hiddenMark)))
		case q.Traits().HasClasses:
			choices := []scalar{}
			for _, name := range classNames(&q, answer.Answer) {
				choices = append(choices, scalar(name))
			}
			result := add(q.Name, studioChoices, studioValue{Choices: choices})
			result.Score = pick(from == sourceModel, new(number(answer.Confidence)), nil)
		case q.Traits().HasRange:
			add(q.Name, studioNumber, studioValue{Number: new(number(answer.Value))})
		case q.Traits().HasPoints:
			width := float64(e.whole().Width)
			height := float64(e.whole().Height)
			for i, p := range answer.Points {
				if p = e.inWhole(p); p.Hidden {
					continue
				}
				result := add(q.Name, studioKeypoints, studioValue{
					X: new(number(toPercent(p.X, width))), Y: new(number(toPercent(p.Y, height))), Size: 0.5, Keypoints: q.Points[i : i+1],
				})
				result.ID = scalar(fmt.Sprint(from, len(results)))
				result.Width = number(width)
				result.Height = number(height)
				result.Score = pick(from == sourceModel, new(number(pointConfidence(answer, i))), nil)
			}
		}
	}
	if len(cantTell) > 0 {
		add(columnCantTell, studioChoices, studioValue{Choices: cantTell})
	}
	return results
}

// studioTag is an element of a labelling interface.
type studioTag struct {
	XMLName  xml.Name
	Name     string `xml:"name,attr,omitempty"`
	ToName   string `xml:"toName,attr,omitempty"`
	Value    string `xml:"value,attr,omitempty"`
	Choice   string `xml:"choice,attr,omitempty"`
	Min      string `xml:"min,attr,omitempty"`
	Max      string `xml:"max,attr,omitempty"`
	Children []studioTag
}

func writeLabelStudioConfig(c *Content, w io.Writer) error {
	view := studioTag{XMLName: xml.Name{Local: "View"}}
	view.Children = []studioTag{{XMLName: xml.Name{Local: "Image"}, Name: studioImage, Value: "$image"}}
	control := func(tag, name, optionTag string, options ...string) *studioTag {
		control := studioTag{XMLName: xml.Name{Local: tag}, Name: name, ToName: studioImage}
		for _, option := range options {
			control.Children = append(control.Children, studioTag{XMLName: xml.Name{Local: optionTag}, Value: option})
		}
		view.Children = append(view.Children, studioTag{XMLName: xml.Name{Local: "Header"}, Value: name}, control)
		return &view.Children[len(view.Children)-1]
	}
	var cantTell []string
	for _, q := range c.Questions {
		cantTell = append(cantTell, q.Name)
		switch traits := q.Traits(); {
		case traits.HasClasses:
			var names []string
			for _, class := range q.LiveClasses() {
				names = append(names, class.Name)
			}
			control("Choices", q.Name, "Choice", names...).Choice = pick(traits.OneClass, "", "multiple")
		case traits.HasRange:
			number := control("Number", q.Name, "")
			number.Min = formatNumber(q.Min)
			number.Max = formatNumber(q.Max)
		case traits.HasPoints:
			control("KeyPointLabels", q.Name, "Label", q.Points...)
			cantTell = append(cantTell, q.Name+hiddenMark)
		}
	}
	control("Choices", columnCantTell, "Choice", cantTell...).Choice = "multiple"
	control("Choices", question.UnnameableName, "Choice", question.UnnameableName)
	text, err := xml.MarshalIndent(view, "", "  ")
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}
