{{ reviewed_agreement('judge') }}
