package mongodb

import (
	"errors"
	"strings"
	"testing"

	"go.mongodb.org/mongo-driver/v2/bson"

	"billet/storage"
	"billet/storage/blog"
	"billet/storage/storagetest"
)

func TestConformance(t *testing.T) {
	for _, server := range []string{"mongodb", "mongodb-replica"} {
		t.Run(server, func(t *testing.T) { storagetest.Run(t, Engine, storagetest.Server(t, server)) })
	}
}

func TestSecurity(t *testing.T) {
	url := storagetest.Server(t, "mongodb-tls")
	storagetest.Credentials(t, Engine, url)
	storagetest.TLS(t, Engine, url)

	_, anonymous, _ := strings.Cut(url, "@")
	anonymous = strings.Replace(anonymous, "authSource=admin&", "", 1)
	_, err := (storage.Engines{Engine}).Open(t.Context(), "", "mongodb://"+anonymous, blog.Recover)
	if !errors.Is(err, storage.ErrDenied) {
		t.Errorf("no credentials gave %v", err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	d, err := connect(t.Context(), storagetest.Open(t, Engine, storagetest.Server(t, "mongodb")).Address)
	storagetest.Must(t, err)
	defer d.Close()
	_, err = d.(*driver).blogs.UpdateByID(t.Context(), d.(*driver).blog, bson.M{"$inc": bson.M{"format": 1}})
	storagetest.Must(t, err)
	if err := d.Prepare(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade billet") {
		t.Errorf("got %v", err)
	}
}
