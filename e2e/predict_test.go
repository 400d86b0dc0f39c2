package e2e

import (
	"math"
	"net/http"
	"os"
	"strconv"
	"testing"

	"labeler/internal/encoder/encodertest"
	"labeler/internal/modelfile"
)

type uploadAnswer struct {
	Answers map[string]any
	Nearest []struct {
		Image struct {
			FileName string `json:"file_name"`
		}
	}
}

// serveWithEncoder serves 30 images through a small encoder, since an upload needs one.
func serveWithEncoder(t *testing.T) (s *server, encoder string) {
	p := newProject(t, 30)
	encoder = encodertest.Tiny(t, 1)
	p.Run("embed", "photos", "--model="+encoder)
	s = p.Start("serve", "photos", "--model="+encoder, speciesFlag, ageFlag)
	s.awaitImages(30)
	return s, encoder
}

func TestAnUploadGetsTheAnswersOfTheDownloadedModel(t *testing.T) {
	s, encoder := serveWithEncoder(t)
	admin := s.Client("A", "--admin")
	photo, err := os.ReadFile(s.Path("photos/site0/0000.png"))
	check(t, err)
	if reply := admin.Do("POST", "/predict", string(photo)); reply.Status != http.StatusConflict {
		t.Errorf("without labels the reply is %+v", reply)
	}
	s.Write("labels.csv", []byte(s.truthTable(12)))
	s.Run("import", "labels.csv")

	var answer uploadAnswer
	s.Client("B").Post("/predict", string(photo), &answer)
	if len(answer.Nearest) != 0 || len(answer.Answers) != 2 {
		t.Errorf("an annotator must get the model's answers and nobody else's, and got %+v", answer)
	}
	admin.Post("/predict", string(photo), &answer)
	if len(answer.Nearest) != 6 || answer.Nearest[0].Image.FileName != "site0/0000.png" {
		t.Errorf("the nearest are %+v", answer.Nearest)
	}
	s.Write("saved.model", admin.Do("GET", "/model", nil).Body)
	row := exportedRows(t, s.Run("predict", "photos/site0/0000.png", "--from=saved.model", "--model="+encoder))[0]
	if row["species"] != answer.Answers["species"] {
		t.Errorf("the upload gives %v, and the saved model %v", answer.Answers, row)
	}
	if reply := admin.Do("POST", "/predict", "no image"); reply.Status != http.StatusUnprocessableEntity {
		t.Errorf("text gives %+v", reply)
	}
}

func TestAPhotoIsTriedOnTheDashboard(t *testing.T) {
	s, _ := serveWithEncoder(t)
	s.Write("labels.csv", []byte(s.truthTable(12)))
	s.Run("import", "labels.csv")
	b := s.Browser(s.Link)
	b.Open("/dashboard")
	b.WaitText("Try a photo")
	b.Upload("#try-file", s.Path("photos/site1/0029.png"))
	b.WaitText("The nearest labelled images")
	b.Wait(`document.querySelectorAll("#try-outcome .tile").length === 6 && document.querySelector(".tried img").naturalWidth > 0`)
	b.Inspect("dashboard-try")
	b.Upload("#try-file", s.Path("labels.csv"))
	b.Wait(`document.querySelector("#try-outcome .notice.warn") && !document.querySelector(".tried")`)

	b.Open("/export")
	b.Click("#save-model")
	b.Wait(`performance.getEntriesByType("resource").some((r) => r.name.endsWith("/model") && r.responseStatus === 200)`)
	b.Inspect("export-model")
}

func TestASavedModelKeepsWhatItsAuditsShowed(t *testing.T) {
	s := serve(t, 300, speciesFlag, ageFlag)
	s.Client("A").Label(130, "species", "age")
	s.Stop()
	s.Run("save", "saved.model")
	saved, err := modelfile.Open(s.Path("saved.model"))
	check(t, err)
	for _, q := range saved.Questions {
		if taught := saved.Taught[q.ID]; taught.Labels != 130 || taught.Error == nil || taught.Error.Source != "audit" || taught.Error.Images < 20 {
			t.Errorf("%s: %v", q.Name, saved.Summary())
		}
	}
	predicted := map[string]map[string]string{}
	for _, row := range exportedRows(t, s.Run("predict", "photos", "--from=saved.model", "--features=features.npy", "--precision=0.7")) {
		predicted[row["file_name"]] = row
	}
	accepted := 0
	for _, row := range exportedRows(t, s.Run("export", "--predictions", "--precision=0.7")) {
		if row["source"] != "model" {
			continue
		}
		if got := predicted[row["file_name"]]; got["species"] != row["species"] {
			t.Errorf("predict gives %v, and export %v", got, row)
		}
		if row["species"] != "" {
			accepted++
		}
	}
	if accepted < 100 {
		t.Errorf("%d classes were accepted", accepted)
	}
}

func TestALargeFolderGetsTheAnswersOfItsShards(t *testing.T) {
	const images = 1100 // A folder this large is predicted in lots, and a third of it image by image.
	p := newProject(t, images)
	p.Write("labels.csv", []byte(p.truthTable(30)))
	p.Run("embed", "photos", "--features=features.npy")
	p.Run("import", "labels.csv", speciesFlag, ageFlag)
	predict := []string{"predict", "photos", "--features=features.npy"}
	whole := map[string]map[string]string{}
	for _, row := range exportedRows(t, p.Run(predict...)) {
		whole[row["file_name"]] = row
	}
	shard := exportedRows(t, p.Run(append(predict, "--shard=1/3")...))
	if len(whole) != images || len(shard) == 0 {
		t.Fatalf("the folder has %d rows, and the shard %d", len(whole), len(shard))
	}
	for _, row := range shard {
		other := whole[row["file_name"]]
		age, err := strconv.ParseFloat(row["age"], 64)
		check(t, err)
		otherAge, err := strconv.ParseFloat(other["age"], 64)
		check(t, err)
		if row["species"] != other["species"] || row["unfamiliar"] != other["unfamiliar"] || math.Abs(age-otherAge) > 1 {
			t.Errorf("the shard gives %v, and the folder %v", row, other)
		}
	}
}
