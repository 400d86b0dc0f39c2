package labelfile

import (
	"cmp"
	"path"
	"strings"

	"labeler/internal/question"
)

// speciesNames are what projects call the question that camera-trap formats answer.
var speciesNames = []string{"species", "scientificName", "scientific_name", "common_name", "taxon"}

// plainWildlifeInsights reads the images.csv of a Wildlife Insights download. Its own species column is only the epithet.
func plainWildlifeInsights(b *builder, t *table, h *header, rows []record) (*table, error) {
	if !h.has("filename") && !h.has("location") {
		return nil, invalid("this is the sequences.csv of Wildlife Insights, which names no images; import its images.csv")
	}
	s := newSheet("wildlife-insights")
	s.objects = true
	s.separator = t.separator
	get := h.getter()
	species := b.mainQuestion(speciesNames...)
	for _, row := range rows {
		deployment := get(row, "deployment_id")
		stored := get(row, "location")
		name := cmp.Or(get(row, "filename"), path.Base(stored))
		s.start(row.line, path.Join(deployment, name), stored, name, path.Base(stored))
		person := get(row, "identified_by")
		s.set(columnSource, pick(isModel(person), sourceModel, sourceHuman))
		s.set(columnAnnotator, person)
		class := cmp.Or(get(row, "common_name"), get(row, "genus")+" "+get(row, "species"))
		if get(row, "is_blank") == "1" || strings.EqualFold(class, "blank") {
			class = b.classLike(species, question.NamesForEmpty, "Blank")
		}
		if !strings.EqualFold(class, "No CV Result") {
			s.setAs(string(question.Classes), species, class)
		}
		s.setAs(string(question.Slider), "count", get(row, "number_of_objects"))
		for _, key := range []string{"age", "sex", "behavior"} {
			if value := get(row, key); !strings.EqualFold(value, "unknown") {
				s.setAs(string(question.Classes), key, value)
			}
		}
		s.setAs(UseField, "deployment", deployment)
	}
	return s.finish()
}

// classLike returns the class of a question that has one of the names, or else the fallback.
func (b *builder) classLike(questionName string, names []string, fallback string) string {
	if d := b.lookup(questionName); d != nil {
		for _, name := range names {
			if id := d.ClassByName(name); id != 0 {
				return d.ClassName(id)
			}
		}
	}
	return fallback
}
