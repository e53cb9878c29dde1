package mysql

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"billet/storage"
	"billet/storage/driver/kit"
)

// modeOptions are the names that other clients have for the TLS mode.
var modeOptions = []string{"ssl-mode", "sslmode", "sslMode"}

// modes tells of each mode whether it turns TLS on. None is ever weaker than
// verify_identity: billet doesn't fall back on plain text, and always verifies.
var modes = map[string]bool{
	"disabled": false, "disable": false,
	"preferred": true, "prefer": true,
	"required": true, "require": true,
	"verify_ca": true, "verify_identity": true, "verify_full": true,
}

func validate(a storage.Address) error {
	if _, err := usesTLS(a); err != nil {
		return err
	}
	return kit.CheckOneHost(a)
}

// usesTLS returns what all the options that speak of TLS agree on.
func usesTLS(a storage.Address) (bool, error) {
	on := a.AsksForTLS()
	off := a.Options.Get("tls") == "false"
	for _, option := range modeOptions {
		if !a.Options.Has(option) {
			continue
		}
		mode := strings.ReplaceAll(strings.ToLower(a.Options.Get(option)), "-", "_")
		encrypted, known := modes[mode]
		if !known {
			return false, fmt.Errorf("%s is DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY", option)
		}
		on = on || encrypted
		off = off || !encrypted
	}
	if on && off {
		return false, errors.New("one of the URL's options asks for TLS, and another for none")
	}
	return on, nil
}

func tlsConfig(a storage.Address) (*tls.Config, error) {
	on, err := usesTLS(a)
	if err != nil {
		return nil, storage.Refusal(storage.ErrInvalid, err)
	}
	return a.TLS(on)
}
