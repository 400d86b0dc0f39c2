package web

import (
	"bytes"
	"mime/multipart"
	"testing"
)

func TestAnUploadIsTheBodyOrAFormsFile(t *testing.T) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("note", "text")
	must(must(form.CreateFormFile("image", "fox.jpg")).Write([]byte("pixels")))
	_ = form.Close()
	for _, in := range []photoUpload{{ContentType: "image/jpeg", RawBody: []byte("pixels")}, {ContentType: form.FormDataContentType(), RawBody: body.Bytes()}} {
		if photo, err := in.photo(); err != nil || string(photo) != "pixels" {
			t.Errorf("%s gives %q, %v", in.ContentType, photo, err)
		}
	}
}
