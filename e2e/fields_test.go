package e2e

import (
	"strings"
	"testing"
)

func TestFieldsAreNamedOnAPageAndFilterTheGalleryAndTheGrid(t *testing.T) {
	s := serve(t, 90, speciesFlag)
	s.Admin.Label(12, "species")
	b := s.Browser(s.Link)
	b.Open("/files")
	b.WaitText("One path is site")
	b.Fill("[name=levels]", "site,camera\r")
	b.WaitText("with slashes")
	b.Fill("[name=levels]", "site\r")
	b.WaitText("site0, site1")
	b.Inspect("fields")
	s.Kill()
	s.Restart()
	s.CatchUp()
	if export := s.Run("export"); !strings.Contains(export, ",site\n") || !strings.Contains(export, ",site1\n") {
		t.Errorf("got %s", export)
	}

	const choose = `(select => (select.value = "site=site1", select.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector("[name=field]"))`
	b.Open("/gallery")
	b.Wait(`document.querySelector("[name=field]")`)
	evaluate[bool](b, choose)
	b.Wait(`(scrollTo(0, 1e6), document.querySelector("#more").textContent === "45 images")`)
	b.Inspect("gallery-by-field")

	b.Open("/grid")
	b.Click("#screen-fields summary")
	evaluate[bool](b, choose)
	b.WaitText("site=site1")
	b.Inspect("grid-by-field")
	screens := 0
	for range 10 {
		var next struct {
			Screen struct {
				Images []struct {
					FileName string `json:"file_name"`
				}
			}
		}
		s.Admin.Post("/grid/next?field=site%3Dsite0", nil, &next)
		screens += min(1, len(next.Screen.Images))
		for _, image := range next.Screen.Images {
			if !strings.HasPrefix(image.FileName, "site0/") {
				t.Errorf("%s is on a screen", image.FileName)
			}
		}
	}
	if screens == 0 {
		t.Error("there was no screen")
	}
	if reply := s.Admin.Do("GET", "/gallery?field=soil%3Dclay", nil); reply.Status/100 != 4 {
		t.Errorf("an unknown field gave %d", reply.Status)
	}
}
