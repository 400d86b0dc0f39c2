package labelfile

import (
	"cmp"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"labeler/internal/question"
)

// writeJSONLines writes an object an image. Its answers are always people's; a model's are under predictions.
func writeJSONLines(c *Content, w io.Writer) error {
	encoder := jsontext.NewEncoder(w)
	extra := c.extraNames([]string{
		columnPath, "answers", question.UnnameableName, columnSource, columnAnnotator, columnLabelledAt, columnCapturedAt, columnSplit, "predictions",
	})
	return c.Entries(func(e *Entry) error {
		var answers, predictions object[any]
		for i := range c.Questions {
			q := &c.Questions[i]
			switch answer, source := e.answer(q.ID); source {
			case sourceHuman:
				answers = append(answers, member[any]{q.Name, jsonAnswer(q, answer.Answer)})
			case sourceModel:
				predictions = append(predictions, member[any]{q.Name, jsonGuess(q, answer)})
			}
		}
		line := object[any]{
			{columnPath, e.Path}, {"answers", answers}, {question.UnnameableName, e.Unnameable || e.Model.Unnameable}, {columnSource, e.source()},
		}
		add := func(name string, cell Cell) {
			if value := cell.json(); value != nil {
				line = append(line, member[any]{name, value})
			}
		}
		add(columnAnnotator, Text(e.Annotator))
		add(columnLabelledAt, Text(formatTime(e.At)))
		add(columnCapturedAt, Text(formatClock(e.Image.CapturedAt)))
		add(columnSplit, Text(c.splitOf(e)))
		if predictions != nil {
			line = append(line, member[any]{"predictions", predictions})
		}
		for i, name := range extra {
			add(name, e.Extra[i])
		}
		return json.MarshalEncode(encoder, line)
	})
}

// jsonAnswer is the API's form of an answer, with points in the question's order.
func jsonAnswer(q *question.Question, answer question.Answer) any {
	wire := q.Format(answer)
	if points, ok := wire.(map[string]any); ok {
		return byPoint(q, func(i int) any { return points[q.Points[i]] })[:len(points)]
	}
	return wire
}

func jsonGuess(q *question.Question, guess question.Guess) any {
	cells := q.DoubtCells(guess)
	doubt := member[any]{strings.TrimPrefix(q.DoubtColumns()[0], q.Name+"_"), cells[0].Number}
	if q.Traits().HasPoints {
		doubt = member[any]{"confidence", byPoint(q, func(i int) any { return cells[i].Number })}
	}
	return object[any]{{"answer", jsonAnswer(q, guess.Answer)}, doubt}
}

func byPoint(q *question.Question, value func(i int) any) object[any] {
	points := make(object[any], len(q.Points))
	for i, name := range q.Points {
		points[i] = member[any]{name, value(i)}
	}
	return points
}

// wireAnswer is an answer in the API's form, whose JSON type tells the kind of its question. Null has none.
type wireAnswer struct {
	kind   question.Kind
	names  []string
	value  float64
	points object[*[2]number]
}

func (a *wireAnswer) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	switch decoder.PeekKind() {
	case 'n':
		return decoder.SkipValue()
	case '0':
		a.kind = question.Slider
		return json.UnmarshalDecode(decoder, &a.value)
	case '[':
		a.kind = question.Tags
		return json.UnmarshalDecode(decoder, &a.names)
	case '{':
		a.kind = question.Landmarks
		return json.UnmarshalDecode(decoder, &a.points)
	}
	a.kind = question.Classes
	a.names = make([]string, 1)
	return json.UnmarshalDecode(decoder, &a.names[0])
}

// answerLine is a line as it is read: predictions are only counted.
type answerLine struct {
	FileName    string                 `json:"file_name"`
	Answers     object[wireAnswer]     `json:"answers"`
	Unnameable  bool                   `json:"unnameable"`
	Source      string                 `json:"source"`
	Annotator   string                 `json:"annotator"`
	LabelledAt  string                 `json:"labelled_at"`
	Split       string                 `json:"split"`
	Predictions object[jsontext.Value] `json:"predictions"`
	Extra       map[string]any         `json:",unknown"`
}

func readJSONLines(b *builder, text []byte) error {
	b.Format = formatJSONLines
	b.Unit = "object"
	b.exactCase = true
	b.pointsInBox = true
	b.units = cmp.Or(b.units, Pixels)
	return eachObject(text, func(n int, line *answerLine) error {
		if err := readJSONLine(b, n, line); err != nil {
			return errorAt(b.Unit, n, err)
		}
		return nil
	})
}

func readJSONLine(b *builder, n int, line *answerLine) (err error) {
	b.modelAnswers += len(line.Predictions)
	b.HasSplit = b.HasSplit || line.Split != ""
	b.Exported = b.Exported || line.Source != ""
	if foldText(line.Source) == sourceModel {
		b.modelAnswers += len(line.Answers) + pick(line.Unnameable, 1, 0)
		return nil
	}
	row := Row{Line: n, Path: line.FileName, Annotator: line.Annotator, Test: foldText(line.Split) == splitTest}
	if row.At, err = parseTime(strings.TrimSpace(line.LabelledAt)); err != nil {
		return question.Invalidf(columnLabelledAt, "%.80q %v", line.LabelledAt, err)
	}
	row.Unnameable = line.Unnameable
	extra := func(key string) string { return plainText(line.Extra[key]) }
	row.readExtras(extra)
	for _, m := range line.Answers {
		d, err := b.named(m.name, m.value.kind)
		if err != nil {
			return err
		}
		if d == nil {
			continue
		}
		answer, err := d.fromWire(m.value)
		if err != nil {
			return err
		}
		row.Answers = append(row.Answers, answer)
	}
	return b.addByAuthor(row, b.authorsIn(extra))
}

func (d *draft) fromWire(wire wireAnswer) (question.Answer, error) {
	switch wire.kind {
	case "":
		return d.cantTell(), nil
	case question.Classes, question.Tags:
		return d.classes(wire.names)
	case question.Slider:
		return d.number(wire.value)
	}
	answer := d.landmarks()
	for _, m := range wire.points {
		point := question.Point{Hidden: true}
		if m.value != nil {
			point = question.Point{X: float64(m.value[0]), Y: float64(m.value[1])}
		}
		if err := d.place(&answer, m.name, point); err != nil {
			return answer, err
		}
	}
	return answer, nil
}
