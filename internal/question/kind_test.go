package question

import (
	"encoding/json"
	"math"
	"slices"
	"testing"
)

// kindSample is a kind's Example question, with answers to it in the API's form.
type kindSample struct {
	// one and other are far apart. No answer in wrong can be stored.
	one, other string
	wrong      []string
}

var kindSamples = map[Kind]kindSample{
	Classes:   {`"deer"`, `{"id": 2}`, []string{`"wolf"`, `1`, `{"id": 3}`, `["deer"]`}},
	Slider:    {`0`, `41.5`, []string{`"12"`, `61`, `-1`, `[]`}},
	Landmarks: {`{"nose": [1, 2], "tail": null}`, `{"nose": [70, 80], "tail": [0, 0]}`, []string{`{}`, `"nose"`, `{"ear": [1, 1]}`, `{"nose": [101, 1]}`}},
}

var sampleImage = Image{Width: 100, Height: 100}

func exampleOf(t *testing.T, kind Kind) *Question {
	t.Helper()
	example := []byte(kind.Traits().Example)
	at := slices.Index(example, '=')
	q := &Question{ID: 3, Name: string(example[:at]), Kind: kind}
	if err := q.Define(string(example[at+1:])); err != nil {
		t.Fatal(err)
	}
	if err := (Questions{*q}).Validate(); err != nil {
		t.Fatal(err)
	}
	return q
}

func readAnswer(q *Question, text string) (Answer, error) {
	var wire any
	if err := json.Unmarshal([]byte(text), &wire); err != nil {
		panic(err)
	}
	a, err := q.Parse(wire)
	if err != nil {
		return a, err
	}
	return a, q.Check(a, sampleImage)
}

func mustAnswer(t *testing.T, q *Question, text string) Answer {
	t.Helper()
	a, err := readAnswer(q, text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return a
}

// sureOf returns a confident guess at an answer.
func sureOf(q *Question, a Answer) Guess {
	guess := Guess{Answer: a, Confidence: 0.875, SD: 1}
	for _, class := range q.Classes {
		chance := 0.125
		if a.Has(class.ID) {
			chance = 0.875
		}
		guess.Ranked = append(guess.Ranked, ClassChance{class.ID, chance})
	}
	return guess
}

func TestEveryKind(t *testing.T) {
	for _, kind := range Kinds() {
		t.Run(string(kind), func(t *testing.T) {
			sample, ok := kindSamples[kind]
			if !ok {
				t.Fatal("add it to kindSamples")
			}
			q := exampleOf(t, kind)
			one := mustAnswer(t, q, sample.one)
			other := mustAnswer(t, q, sample.other)
			for _, text := range sample.wrong {
				if _, err := readAnswer(q, text); CodeOf(err) != Invalid {
					t.Errorf("%s gives %v, not a refusal", text, err)
				}
			}
			if one.Equal(other) || one.Hash(1) == other.Hash(1) || q.Describe() == "" || q.Traits().Metric == "" {
				t.Error("it cannot tell its answers apart, or describe itself")
			}
			for _, a := range []Answer{one, other} {
				checkForms(t, q, a)
			}
			checkConsensus(t, q, one, other)
			checkScoring(t, q, one, other)
		})
	}
}

// checkForms takes an answer through the stored form, the API's and a table's.
func checkForms(t *testing.T, q *Question, a Answer) {
	var stored Answer
	text, _ := json.Marshal(a)
	if err := json.Unmarshal(text, &stored); err != nil || !stored.Equal(a) {
		t.Errorf("%s is read back as %+v, %v", text, stored, err)
	}
	text, _ = json.Marshal(q.Format(a))
	if back := mustAnswer(t, q, string(text)); !back.Equal(a) || !q.Whole(back) || !q.Current(a).Equal(a) {
		t.Errorf("%s is read back as %+v", text, back)
	}
	cells := q.Cells(a)
	empty := make([]Cell, len(q.Columns()))
	if back, err := q.FromCells(cells, nil); err != nil || !back.Equal(a) || len(cells) != len(empty) || slices.Equal(cells, empty) {
		t.Errorf("the cells %v are read back as %+v, %v", cells, back, err)
	}
	if cantTell := mustAnswer(t, q, "null"); q.Format(cantTell) != nil || !slices.Equal(q.Cells(cantTell), empty) {
		t.Error(`"can't tell" looks like an answer`)
	}
	if doubt := q.DoubtCells(sureOf(q, a)); len(doubt) == 0 || len(doubt) != len(q.DoubtColumns()) {
		t.Errorf("the cells %v do not fit %v", doubt, q.DoubtColumns())
	}
}

func checkConsensus(t *testing.T, q *Question, one, other Answer) {
	cantTell := mustAnswer(t, q, "null")
	for _, c := range []struct {
		answers []Answer
		want    Answer
	}{
		{[]Answer{one}, one},
		{[]Answer{other, one, one}, one},
		{[]Answer{one, other, other}, other},
		{[]Answer{cantTell, cantTell, other}, other},
		{[]Answer{cantTell, cantTell}, cantTell},
	} {
		if got := q.Combine(c.answers); !got.Equal(c.want) {
			t.Errorf("%+v combine to %+v", c.answers, got)
		}
	}
	if q.Conflict(one, one, sampleImage) || q.Conflict(one, cantTell, sampleImage) || !q.Conflict(one, other, sampleImage) || !q.Conflict(other, one, sampleImage) {
		t.Error("only different answers conflict")
	}
	if same := slices.Equal(q.Ratings(one), q.Ratings(other)); same != q.Traits().HasPoints {
		t.Errorf("the ratings are %v and %v", q.Ratings(one), q.Ratings(other))
	}
}

func checkScoring(t *testing.T, q *Question, one, other Answer) {
	guess := sureOf(q, other)
	packed := q.Pack(nil, guess)
	if len(q.Pack(packed, sureOf(q, one))) != 2*len(packed) {
		t.Error("packed guesses differ in length")
	}
	for _, g := range []Guess{guess, q.Unpack(packed)} {
		if slices.Max(q.Misses(nil, g.Answer, other)) != 0 || slices.Max(q.Misses(nil, g.Answer, one)) <= 0 {
			t.Errorf("%+v misses the wrong answer", g)
		}
	}
	if q.Traits().HasClasses && q.Unpack(packed).Confidence != guess.Confidence {
		t.Error("packing loses the confidence")
	}
	right := q.Surprise(guess, other)
	wrong := q.Surprise(guess, one)
	if right > 0 || math.IsNaN(right+wrong) || wrong <= 0 && !q.Traits().HasPoints {
		t.Errorf("the surprise is %v at the guess, and %v at another answer", right, wrong)
	}
}

func TestAnUnknownKindIsNoOtherKind(t *testing.T) {
	q := Question{ID: 1, Name: "outline", Kind: "polygon", Points: []string{"a"}}
	if CodeOf(Questions{q}.Validate()) != Invalid || CodeOf(q.Define("a,b")) != Invalid || q.Traits() != (Traits{}) {
		t.Error("it is taken for a known kind")
	}
}

func TestAPointAddedLaterIsUnansweredAndNotHidden(t *testing.T) {
	q := exampleOf(t, Landmarks)
	early := mustAnswer(t, q, `{"nose": [1, 2]}`)
	late := mustAnswer(t, q, `{"nose": [1, 2], "tail": [3, 4]}`)
	if _, given := q.Format(early).(map[string]any)["tail"]; given || q.Whole(early) || q.Whole(q.Combine([]Answer{early, early})) {
		t.Error("the tail counts as answered")
	}
	if got := q.Combine([]Answer{early, early, late}); !got.Equal(late) {
		t.Errorf("those who were not asked outvote the one who was: %+v", got)
	}
}
