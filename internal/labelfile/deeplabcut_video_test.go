package labelfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"labeler/internal/expect"
	"labeler/internal/question"
)

func frameContent(videos []string, entries ...Entry) *Content {
	return &Content{
		Questions: question.Questions{{ID: 1, Name: "pose", Kind: question.Landmarks, Points: []string{"nose", "tail"}}},
		Videos:    videos,
		ReadImage: func(e *Entry) ([]byte, error) { return []byte(e.Image.Suffix()), nil },
		Entries: func(visit func(*Entry) error) error {
			for _, e := range entries {
				if err := visit(&e); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func frameEntry(video string, n int, labelled bool) Entry {
	e := Entry{Path: video, Image: question.Image{Part: question.Part{Kind: question.Frame, Frame: n}}}
	if labelled {
		e.Answers = question.Answers{{Question: 1, Points: []question.Point{{X: 10, Y: float64(n)}, {Hidden: true}}}}
	}
	return e
}

func TestLabeledDataImportsOntoItsVideos(t *testing.T) {
	videos := []string{"a/m1.mp4", "b/m1.mp4", "b/m2.avi"}
	files := map[string]string{}
	content := frameContent(videos, frameEntry(videos[1], 7, true), frameEntry(videos[2], 42, true), frameEntry(videos[2], 120, true))
	expect.Must(0, writeLabeledData(content, func(name string, data []byte) error {
		files[strings.TrimPrefix(name, "labeled-data/")] = string(data)
		return nil
	}))(t)
	expect.Text(t, strings.Join(slices.Sorted(maps.Keys(files)), " "),
		"b_m1_.mp4/CollectedData_labeler.csv b_m1_.mp4/img0007.png m2/CollectedData_labeler.csv m2/img0042.png m2/img0120.png")
	expect.Text(t, files["m2/img0042.png"], "#frame=42")

	folder := folderOf(videos...)
	folder.frames = 100
	for table, want := range map[string]string{
		"m2":        "b/m2.avi#frame=42 pose:map[nose:[10 42] tail:<nil>]; not b/m2.avi",
		"b_m1_.mp4": "b/m1.mp4#frame=7 pose:map[nose:[10 7] tail:<nil>]",
	} {
		expect.Text(t, folder.outcome(Parse([]byte(files[table+"/CollectedData_labeler.csv"]), ReadOptions{Known: content.Questions})), want)
	}
}

func photoEntry(path string) Entry {
	e := frameEntry(path, 20, true)
	e.Image = question.Image{}
	return e
}

func TestLabeledDataImportsOntoNestedFolders(t *testing.T) {
	photos := []string{"1.jpg", "day1/cage1/1.jpg", "day1/cage2/1.jpg", "day2/1.jpg"}
	for _, photo := range photos {
		var table []byte
		content := frameContent(nil, photoEntry(photo))
		expect.Must(0, writeLabeledData(content, func(_ string, data []byte) error {
			table = data // it comes last
			return nil
		}))(t)
		expect.Text(t, folderOf(photos...).outcome(Parse(table, ReadOptions{Known: content.Questions})), photo+" pose:map[nose:[10 20] tail:<nil>]")
	}
}

func TestLabeledDataConfusesNoTwoFolders(t *testing.T) {
	content := frameContent(nil, photoEntry("a/b/1.jpg"), photoEntry("a_b/1.jpg"))
	err := writeLabeledData(content, func(string, []byte) error { return nil })
	expect.Text(t, fmt.Sprint(err), "a/b/1.jpg and a_b/1.jpg would both become labeled-data/a_b/1.jpg; rename one of their folders")

	const table = "scorer,A,A\nbodyparts,nose,nose\ncoords,x,y\nlabeled-data/a_b/1.jpg,10,20\n"
	if got := folderOf("a/b/1.jpg", "a_b/1.jpg").outcome(Parse([]byte(table), ReadOptions{Known: content.Questions})); !strings.Contains(got, "several images") {
		t.Errorf("a row that fits two images gave %s", got)
	}
}

func TestAnAnalysisHasARowForEveryFrame(t *testing.T) {
	guessed := frameEntry("m.mp4", 1, false)
	guessed.AddPrediction(question.Prediction{Guesses: []question.Guess{{
		Answer:          question.Answer{Question: 1, Points: []question.Point{{X: 1, Y: 2}, {X: 3, Y: 4, Hidden: true}}},
		PointConfidence: []float64{0.999999, 0.02},
	}}}, nil)
	content := frameContent([]string{"m.mp4"}, frameEntry("m.mp4", 0, true), guessed, frameEntry("m.mp4", 2, false))
	content.Predictions = true
	content.EveryFrame = true
	var out strings.Builder
	expect.Must(0, writeDeepLabCut(content, &out))(t)
	_, rows, _ := strings.Cut(out.String(), "coords,")
	expect.Text(t, rows, "x,y,likelihood,x,y,likelihood\n0,10,0,1,,,0\n1,1,2,0.9999,,,0.02\n2,,,0,,,0\n")
}
