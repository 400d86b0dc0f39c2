package exchange

import (
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"labeler/internal/question"
)

// jsonLine is one image. Answers are always people's; a model's are under Predictions.
type jsonLine[Answer any] struct {
	FileName    string         `json:"file_name"`
	Answers     object[Answer] `json:"answers"`
	Unnameable  bool           `json:"unnameable"`
	Source      string         `json:"source"`
	Annotator   string         `json:"annotator,omitzero"`
	LabelledAt  string         `json:"labelled_at,omitzero"`
	CapturedAt  string         `json:"captured_at,omitzero"`
	Split       string         `json:"split,omitzero"`
	Predictions object[Answer] `json:"predictions,omitzero"`
}

func writeJSONLines(x *Export, w io.Writer) error {
	encoder := jsontext.NewEncoder(w)
	return x.each(func(e *entry) error {
		line := jsonLine[any]{
			FileName: e.path, Unnameable: e.Unnameable || e.model.Unnameable, Source: e.source(), Annotator: e.annotator,
			LabelledAt: formatTime(e.at), CapturedAt: formatClock(e.image.CapturedAt), Split: pick(x.hasTest, e.split(), ""),
		}
		for i := range x.questions {
			q := &x.questions[i]
			switch answer, source := e.answer(q.ID); source {
			case sourceHuman:
				line.Answers = append(line.Answers, member[any]{q.Name, jsonAnswer(q, answer.Answer)})
			case sourceModel:
				line.Predictions = append(line.Predictions, member[any]{q.Name, jsonGuess(q, answer)})
			}
		}
		return json.MarshalEncode(encoder, &line)
	})
}

// jsonAnswer is the API's form of an answer, with points in the question's order.
func jsonAnswer(q *question.Question, answer question.Answer) any {
	wire := q.Format(answer)
	if points, ok := wire.(map[string]any); ok {
		return byPoint(q, func(i int) any { return points[q.Points[i]] })
	}
	return wire
}

func jsonGuess(q *question.Question, guess question.Guess) any {
	doubt := member[any]{"confidence", guess.Confidence}
	switch q.Kind {
	case question.Slider:
		doubt = member[any]{"sd", guess.SD}
	case question.Landmarks:
		doubt.value = byPoint(q, func(i int) any { return pointConfidence(guess, i) })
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
	class  string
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
	case '{':
		a.kind = question.Landmarks
		return json.UnmarshalDecode(decoder, &a.points)
	}
	a.kind = question.Classes
	return json.UnmarshalDecode(decoder, &a.class)
}

// answerLine is a jsonLine as it is read: predictions are only counted.
type answerLine struct {
	jsonLine[wireAnswer]
	Predictions object[jsontext.Value] `json:"predictions"`
}

func readJSONLines(b *builder, text []byte) error {
	b.Format, b.Unit, b.exactCase = formatJSONLines, "object", true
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
	if foldText(line.Source) == sourceModel {
		b.modelAnswers += len(line.Answers) + pick(line.Unnameable, 1, 0)
		return nil
	}
	row := Row{Line: n, Path: line.FileName, Annotator: line.Annotator, Test: foldText(line.Split) == splitTest}
	if row.At, err = parseTime(strings.TrimSpace(line.LabelledAt)); err != nil {
		return question.Invalidf(columnLabelledAt, "%.80q %v", line.LabelledAt, err)
	}
	row.Unnameable = line.Unnameable
	for _, m := range line.Answers {
		f, err := b.named(m.name, m.value.kind)
		if err != nil {
			return err
		}
		if f == nil {
			continue
		}
		answer, err := f.fromWire(m.value)
		if err != nil {
			return err
		}
		row.Answers = append(row.Answers, answer)
	}
	return b.add(row)
}

func (f *field) fromWire(wire wireAnswer) (question.Answer, error) {
	switch wire.kind {
	case "":
		return f.cantTell(), nil
	case question.Classes:
		return f.class(wire.class)
	case question.Slider:
		return f.number(wire.value)
	}
	answer := f.landmarks()
	for _, m := range wire.points {
		point := question.Point{Hidden: true}
		if m.value != nil {
			point = question.Point{X: float64(m.value[0]), Y: float64(m.value[1])}
		}
		if err := f.place(&answer, m.name, point); err != nil {
			return answer, err
		}
	}
	return answer, nil
}
