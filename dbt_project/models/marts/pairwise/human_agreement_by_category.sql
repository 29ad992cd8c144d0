{{ reviewed_agreement('judge, category') }}
