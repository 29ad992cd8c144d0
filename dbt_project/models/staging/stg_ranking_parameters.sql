select * from {{ source('raw', 'ranking_parameters') }}
