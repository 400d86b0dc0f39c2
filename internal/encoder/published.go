package encoder

// NameOf returns the name under which the encoder with an ID can be downloaded, or "" if it is not a published one.
func NameOf(id string) string {
	for _, f := range []family{dinov2, siglip} {
		for _, release := range f.releases {
			if published, err := f.id(release.Name); err == nil && published == id {
				return release.Name
			}
		}
	}
	return ""
}
