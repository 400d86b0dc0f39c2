package modelfile

import (
	"archive/zip"
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"labeler/internal/al"
	"labeler/internal/model"
	"labeler/internal/question"
	"labeler/internal/stats"
)

const (
	rows  = 12
	width = 4
)

// featuresOf gives an item one of three kinds of features, by its row.
func featuresOf(row int) []float32 {
	random := rand.New(rand.NewPCG(uint64(row), 1))
	x := make([]float32, width)
	for i := range x {
		x[i] = 0.2 * random.Float32()
	}
	x[row%3]++
	return x
}

func newFile(t testing.TB) *File {
	classes := []question.Class{{ID: 1, Name: "deer"}, {ID: 2, Name: "fox"}, {ID: 3, Name: "hare"}}
	questions := question.Questions{
		{ID: 1, Name: "species", Kind: question.Classes, Classes: classes},
		{ID: 2, Name: "age", Kind: question.Slider, Max: 30},
		{ID: 3, Name: "seen", Kind: question.Tags, Classes: classes},
	}
	var examples []model.Example
	for row := range 6 {
		class := question.ClassID(row%3 + 1)
		examples = append(examples, model.Example{Row: row, Verdict: question.Verdict{Answers: question.Answers{
			{Question: 1, Class: class}, {Question: 2, Value: float64(10 * (row % 3))}, questions[2].WithTags([]question.ClassID{class}),
		}}})
	}
	pool := model.NewPool(rows, []al.View{{Name: "class", Width: width, Row: featuresOf}}, nil)
	online, err := model.Fit(t.Context(), pool, questions, examples, model.Options{PredictOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	return &File{Model: online.Snapshot().Model(), About: About{
		Format: Format, Labeler: "test", SavedAt: time.Unix(1_700_000_000, 0).UTC(), Images: rows, Questions: questions,
		Encoders: []Encoder{{Use: ForFeatures, ID: "dinov2-0123456789abcdef", Precision: "int8"}},
		Taught: map[question.QuestionID]Taught{1: {
			Labels: 6, ByClass: map[string]int{"deer": 2, "fox": 2, "hare": 2}, Calibration: stats.Calibration{Shift: 0.5},
			Error: &Error{Metric: stats.ErrorRate, Band: stats.Band{Value: 0.1, Low: 0.02, High: 0.4}, Source: question.Audit, Images: 10},
		}},
	}}
}

func bytesOf(t testing.TB, f *File) []byte {
	var data bytes.Buffer
	if err := f.Write(&data); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func read(data []byte) (*File, error) { return Read(bytes.NewReader(data), int64(len(data))) }

// predictions are for three items outside the pool, one of each kind.
func predictions(t testing.TB, f *File) []model.Prediction {
	var items []model.Item
	for row := rows; row < rows+3; row++ {
		items = append(items, model.Item{Views: map[string][]float32{"class": featuresOf(row)}})
	}
	all, err := f.Model.Predict(t.Context(), nil, items)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestADamagedFileIsRefusedOrReadsTheSame(t *testing.T) {
	original := newFile(t)
	data := bytesOf(t, original)
	want := predictions(t, original)
	check := func(data []byte) bool {
		f, err := read(data)
		if err != nil {
			return question.CodeOf(err) == question.Invalid
		}
		return reflect.DeepEqual(f.About, original.About) && reflect.DeepEqual(predictions(t, f), want)
	}
	if _, err := read(data); err != nil || !check(data) {
		t.Fatalf("the whole file reads otherwise: %v", err)
	}
	rapid.Check(t, func(t *rapid.T) {
		damaged := bytes.Clone(data)
		at := rapid.IntRange(0, len(data)-1).Draw(t, "at")
		if rapid.Bool().Draw(t, "cut") {
			damaged = damaged[:at]
		} else {
			damaged[at] ^= rapid.ByteRange(1, 255).Draw(t, "flip")
		}
		if !check(damaged) {
			t.Fatal("the damage went unnoticed")
		}
	})
}

func TestAFileFromALaterReleaseIsRefusedAsSuch(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	about, _ := archive.CreateHeader(&zip.FileHeader{Name: aboutName})
	_, _ = about.Write([]byte(`{"format": 99, "questions": "in a new form"}`))
	_ = archive.Close()
	if _, err := read(data.Bytes()); err == nil || !strings.Contains(err.Error(), "newer labeler") {
		t.Errorf("it gives %v", err)
	}
}

// testdata/format-1.model is newFile as the first release with saved models wrote it. It must never be written again.
func TestAFileOfTheFirstFormatStillPredicts(t *testing.T) {
	f, err := Open("testdata/format-1.model")
	if err != nil {
		t.Fatal(err)
	}
	if summary := f.Summary()[0]; summary != "species: taught on 6 labelled images; 10.0% wrong (2.0 to 40.0%) on 10 audits." {
		t.Errorf("it says %q", summary)
	}
	ages := []float64{1.4955, 9.8036, 17.8972}
	for i, p := range predictions(t, f) {
		class := question.ClassID(i + 1)
		age := p.Guesses[1].Value
		if p.Guesses[0].Class != class || max(age-ages[i], ages[i]-age) > 0.01 || !reflect.DeepEqual(p.Guesses[2].Classes(), []question.ClassID{class}) {
			t.Errorf("item %d is %+v", i, p)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(bytesOf(f, newFile(f)))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := read(data); err == nil {
			file.Summary()
		} else if question.CodeOf(err) != question.Invalid {
			t.Errorf("%v is no clear refusal", err)
		}
	})
}
