applied_at: effective_from      # the default is the load time
tables:
  hub_customer: h_client        # the old table
  sat_order_notes: none         # leave it empty
  sat_customer_details:
    from: s_client_crm
    key: client_hash            # the hash key; in a satellite, its parent's
    columns: {city: town}       # the model's name, then the old name; a role is ROLE_hk
